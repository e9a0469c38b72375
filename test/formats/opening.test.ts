import { once } from 'node:events'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { getRequestListener } from '@hono/node-server'
import { pino } from 'pino'
import { describe, expect, onTestFinished, test } from 'vitest'
import { openApp } from '../../src/app/open-app.ts'
import { filesFolder } from '../../src/app/paths.ts'
import { LABELS } from '../../src/rules/tasks/task.ts'
import { createRoutes } from '../../src/server/routes.ts'
import { loadSettings } from '../../src/settings/workspace-settings.ts'
import { restoreBackup, writeBackup } from '../../src/store/backup.ts'
import { LATEST_FORMAT } from '../../src/store/migrations.ts'
import { openPostgres } from '../../src/store/postgres.ts'
import { openSqlite } from '../../src/store/sqlite.ts'
import { openStore } from '../../src/store/store.ts'
import { startPushService } from '../support/channels/push.ts'
import { git } from '../support/git.ts'
import { send } from '../support/http.ts'
import { join as acceptInvitation } from '../support/people.ts'
import { withPostgres } from '../support/postgres.ts'
import { scratchFolder } from '../support/scratch.ts'
import { endDay } from '../support/shared-checkout.ts'
import { startVigie } from '../support/vigie.ts'
import { keysOf, withDatabase } from './database.ts'
import { fixtureFolder, unpack } from './fixture.ts'

const FORMATS = Array.from({ length: LATEST_FORMAT }, (_, index) => index + 1)
/** English that the server makes from a code, and may word better one day. */
const WORDING = /^(why|detail|evidence|label\w+)$/

const postgres = withPostgres()

/** Where `now` lacks or contradicts something that `then` had. It may have more fields. */
function losses(then: unknown, now: unknown, place: string): string[] {
  if (!(then instanceof Object && now instanceof Object))
    return then === now ? [] : [`${place} was ${JSON.stringify(then)}, and is ${JSON.stringify(now)}`]
  const lengths = Array.isArray(then) ? losses(then.length, now['length' as string], `${place}.length`) : []
  return Object.entries(then)
    .flatMap(([key, value]) => {
      const isWording = WORDING.test(key) || (key === 'text' && 'code' in then)
      return isWording && typeof value === 'string' && now[key] ? [] : losses(value, now[key], `${place}.${key}`)
    })
    .concat(lengths)
}

async function pushOrigin() {
  return new URL((await startPushService('')).device.endpoint).origin
}

/** A copy, and the API over it at the moment it was made. No sensor or effect is started, so nothing moves. */
async function standingStill(format: number) {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const [root, url] = [scratchFolder(), `http://127.0.0.1:${(server.address() as AddressInfo).port}`]
  const stored = unpack(format, { root, server: url, push: await pushOrigin() })
  const home = join(root, 'home')

  async function lostAnswers(env = {}) {
    const clock = { now: () => stored.madeAt, ringAt: () => () => undefined }
    const [settings, log, programs] = [await loadSettings(home), pino({ enabled: false }), { cli: [], hook: [] }]
    const { app, close } = await openApp({ home, url, env, settings, clock, log, programs })
    onTestFinished(close)
    server.on('request', getRequestListener(createRoutes(app, root).fetch))
    const lost: string[] = []
    for (const { as, path, body } of stored.answers)
      lost.push(...losses(body, (await send(url, `GET /api/${path}`, { token: stored.tokens[as] })).json, path))
    return lost
  }
  return { ...stored, home, lostAnswers }
}

test('the latest format has a fixture, with its very schema, rows in every table, and every label', async () => {
  expect(existsSync(fixtureFolder(LATEST_FORMAT)), 'A new format needs a fixture: run `npm run fixture`').toBe(true)
  const [{ home, answers }, fresh] = [await standingStill(LATEST_FORMAT), scratchFolder()]
  await (await openStore(openSqlite(fresh))).close()
  const select = (place: string, query: string) => withDatabase(place, (database) => database.prepare(query).all())
  const schema = 'select sql from sqlite_schema order by name'
  expect(select(fresh, schema), 'A released migration never changes').toEqual(select(home, schema))

  expect(Object.entries(withDatabase(home, keysOf)).filter(([, keys]) => keys.length === 0)).toEqual([])
  const values = (query: string) => new Set(select(home, query).flatMap(Object.values))
  expect(values('select label from tasks')).toEqual(new Set(LABELS))
  expect(values('select kind from units')).toEqual(new Set(['conversation', 'goal', 'patrol', 'commit_queue']))
  expect(answers.length).toBeGreaterThan(2 * values('select id from tasks').size)
})

describe.each(FORMATS)('a workspace of format %i', (format) => {
  test('keeps every row, and gives every answer that it gave', async () => {
    const { home, lostAnswers } = await standingStill(format)
    const before = withDatabase(home, keysOf)
    expect(await lostAnswers()).toEqual([])
    const after = withDatabase(home, keysOf)
    for (const [table, keys] of Object.entries(before))
      expect(after[table], table).toEqual(expect.arrayContaining(keys))
    expect(existsSync(join(home, `backup-format-${format}.jsonl.gz`))).toBe(format < LATEST_FORMAT)
  })

  test('gives the same answers on PostgreSQL', async () => {
    const { home, lostAnswers } = await standingStill(format)
    const [url, backup] = [await postgres().createDatabase(), join(home, 'moving')]
    const [from, to] = [openSqlite(home), await openPostgres(url)]
    await writeBackup(from, backup, 'laptop', filesFolder(home)).finally(from.close)
    await restoreBackup(to, backup, filesFolder(home)).finally(to.close)
    rmSync(join(home, 'vigie.db'))
    const warnings: string[] = []
    const note = ({ message }: Error) => warnings.push(message)
    process.on('warning', note)
    expect(await lostAnswers({ VIGIE_DATABASE_URL: url }).finally(() => process.off('warning', note))).toEqual([])
    expect(warnings.filter((warning) => warning.includes('client.query()'))).toEqual([])
  })

  test('goes on under `vigie serve`, with its old tokens and links', async () => {
    const vigie = await startVigie()
    await vigie.kill('SIGTERM')
    for (const made of [join(vigie.home, 'vigie.db'), vigie.repo]) rmSync(made, { recursive: true })
    const places = { root: vigie.folder, server: vigie.url, push: await pushOrigin() }
    const { tasks, tokens, links, answers, repos } = unpack(format, places)
    writeFileSync(join(vigie.userHome, 'go'), '')
    await vigie.start()

    expect(vigie.token).toBe(tokens.owner)
    const me = async (token: string) => (await send(vigie.url, 'GET /api/me', { token })).status
    expect(await Promise.all([tokens.member, tokens.viewer, tokens.removed].map(me))).toEqual([200, 200, 401])
    expect((await send(vigie.url, 'POST /api/report/status', { token: tokens.task })).status).toBe(200)
    expect(await me((await acceptInvitation(vigie, links.invitation)).token)).toBe(200)
    expect((await send(vigie.url, `GET ${links.calendar.replace(vigie.url, '')}`)).body).toContain('Keep the names?')

    await vigie.until(tasks.spooling, { milestone: { text: 'Spooled' } })
    await vigie.until(tasks.certifying, { certificate: { verified: true } })
    await vigie.answer(await vigie.ask(tasks.merging, 'merge'), 'merge')
    await vigie.until(tasks.merging, { label: 'done' })
    expect(git(vigie.repo, 'show', 'main:c')).toBe('c')
    await endDay(vigie)
    expect(git(repos[1].root, 'show', 'main:queued é.txt')).toBe('two')

    const { worktree, asks } = await vigie.task(tasks.asking)
    await vigie.answer(asks[0], 'Rename')
    await vigie.call('POST /api/tasks/{id}/resume', { id: tasks.asking })
    await expect.poll(() => readFileSync(join(vigie.folder, `prompt-${tasks.asking}`), 'utf8')).toContain('Rename')
    expect(readFileSync(join(worktree, 'uncommitted.txt'), 'utf8')).toBe('draft\n')

    for (const { path, body } of answers.filter((answer) => /\/(journal|log)\?/.test(answer.path))) {
      const { items: then } = body as { items: object[] }
      const { items: now } = (await send(vigie.url, `GET /api/${path}`, vigie)).json
      expect(losses(then, now.slice(now.length - then.length), path)).toEqual([])
    }
    const recorded = answers.find(({ path }) => path === `tasks/${tasks.adopted}`).body as { tokens: number }
    expect((await vigie.task(tasks.adopted)).tokens).toBe(recorded.tokens)
    expect(readFileSync(join(vigie.home, 'vigie.log'), 'utf8')).not.toContain('"level":50')
  })
})
