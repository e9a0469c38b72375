import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { basename, join, relative } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { parse, stringify } from 'yaml'
import { startPushService } from '../support/channels/push.ts'
import { send } from '../support/http.ts'
import { withPostgres } from '../support/postgres.ts'
import { BUILT_CLI, PROJECT } from '../support/sandbox.ts'
import { startVigie, type Vigie } from '../support/vigie.ts'
import { packRepo } from './checkouts.ts'
import { dump, keysOf, withDatabase } from './database.ts'
import { type Answer, fixtureFolder, type Places, type World } from './fixture.ts'
import * as history from './history.ts'

const LISTS =
  'tasks asks inbox goals chat queue tickets notices channels people me feedback feedback?status=handled repos stats calendar'
/** No system gives it, so a copy can never take a stranger's process for an agent. */
const NO_PID = 2 ** 30

const postgres = withPostgres()

async function readAnswers(vigie: Vigie, tokens: World['tokens']): Promise<Answer[]> {
  const answers: Answer[] = []
  async function get(path: string, as: Answer['as'] = 'owner') {
    const { status, json } = await send(vigie.url, `GET /api/${path}`, { token: tokens[as] })
    expect(status, path).toBe(200)
    answers.push({ as, path, body: json })
    return json
  }
  for (const path of LISTS.split(' ')) await get(path)
  for (const as of ['member', 'viewer'] as const) await get('me', as)
  const idsIn = (path: string) =>
    (answers.find((answer) => answer.path === path).body as { items }).items.map(({ id }) => id)
  for (const id of idsIn('tasks')) for (const part of ['', '/journal?limit=1000']) await get(`tasks/${id}${part}`)
  for (const id of idsIn('goals')) for (const part of ['', '/log?limit=1000', '/diff']) await get(`goals/${id}${part}`)
  for (const id of idsIn('tickets')) await get(`tickets/${id}`)
  return answers
}

/** Reads until nothing changes any more. */
async function settledAnswers(vigie: Vigie, tokens: World['tokens']): Promise<Answer[]> {
  let answers: Answer[] = []
  const isSettled = async () => {
    const before = answers
    answers = await readAnswers(vigie, tokens)
    return isDeepStrictEqual(before, answers)
  }
  await expect.poll(isSettled, { interval: 3000 }).toBe(true)
  return answers
}

function filesOf({ folder, home }: Vigie, others: string[]): World['files'] {
  const inHome = (name: string) => readdirSync(join(home, name)).map((file) => join(home, name, file))
  const paths = [join(home, 'host'), ...inHome('spool'), ...inHome('files'), join(folder, 'adopted.jsonl'), ...others]
  const config = parse(readFileSync(join(home, 'config.yaml'), 'utf8'))
  for (const agent of ['claude', 'codex']) config.agents[agent] = { command: ['false'] }
  return {
    'home/config.yaml': stringify(config, { lineWidth: 0 }),
    ...Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, 'utf8')])),
  }
}

function withoutThisMachine(text: string, places: Places): string {
  const neutral = Object.entries(places)
    .reduce((done, [name, place]) => done.replaceAll(place, `{{${name}}}`), text)
    .replaceAll(basename(places.root), 'vigie')
    .replace(/"pid":\d+/g, `"pid":${NO_PID}`)
  for (const trace of [PROJECT, BUILT_CLI, `"${hostname()}"`]) expect(neutral).not.toContain(trace)
  return neutral
}

test('use a workspace, kill its server, and keep what is left', async () => {
  const vigie = await startVigie(history.SETUP)
  const format = withDatabase(vigie.home, keysOf).migrations.length
  const folder = fixtureFolder(format)
  expect(existsSync(join(folder, 'world.json')), `${folder} exists, and must never change`).toBe(false)

  await history.moveIn(vigie, postgres())
  const push = await startPushService((await vigie.call('GET /api/channels')).pushKey)
  await vigie.call('POST /api/devices', push.device)
  const people = await history.invitePeople(vigie)
  await history.talkToManager(vigie)
  await history.endTasks(vigie)
  const adopted = await history.runRealAgents(vigie)
  await history.pursueGoal(vigie)
  const site = await history.queueTickets(vigie)
  const open = await history.leaveTasksOpen(vigie)

  const tokens = { owner: vigie.token, ...people.tokens, task: open.token }
  const links = { invitation: people.link, calendar: (await vigie.call('GET /api/me')).calendar }
  const answers = await settledAnswers(vigie, tokens)
  const madeAt = Date.now()
  await vigie.kill()
  writeFileSync(join(vigie.userHome, 'go'), '')
  const env = { ...vigie.env, VIGIE_URL: vigie.url, VIGIE_TOKEN: open.token, VIGIE_SPOOL: join(vigie.home, 'spool') }
  await execa(process.execPath, [BUILT_CLI, 'report', 'milestone', 'Spooled'], { env, extendEnv: false })

  mkdirSync(folder, { recursive: true })
  const packed = [vigie.repo, site].map((root) => packRepo(root, folder))
  const files = filesOf(
    vigie,
    packed.flatMap(({ uncommitted }) => uncommitted),
  )
  const repos = packed.map(({ repo }) => repo)
  const world: World = { madeAt, tokens, links, tasks: { ...open.tasks, adopted }, repos, files }
  const places = { root: vigie.folder, server: vigie.url, push: new URL(push.device.endpoint).origin }
  const write = (name: string, text: string) => writeFileSync(join(folder, name), withoutThisMachine(text, places))
  write('vigie.sql', withDatabase(vigie.home, dump))
  write('answers.jsonl', answers.map((answer) => `${JSON.stringify(answer)}\n`).join(''))
  write('world.json', `${JSON.stringify(world, null, 2)}\n`)
})
