import { execFileSync } from 'node:child_process'
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { claudeLine } from '../fixtures/transcripts.ts'
import { contentOf } from '../support/shell-tasks.ts'
import type { Entry } from './ledger.ts'
import { personOn, request } from './person.ts'
import type { Rig } from './rig.ts'

export async function allTasks(rig: Rig) {
  const tasks = []
  for (let after: string | null | undefined; after !== null; ) {
    const page = await rig.call('GET /api/tasks', { limit: 1000, after })
    tasks.push(...page.items)
    after = page.next
  }
  return tasks
}

/** What `agent.sh` can be made to do, inside its session. */
function puppet(rig: Rig, name: string) {
  const desk = join(rig.folder, name)
  let orders = 0

  async function run(order: string) {
    const number = ++orders
    writeFileSync(join(desk, 'orders'), `${number} ${order}\n`, { flag: 'r+' })
    const status = await rig.until(`${name} to run ${order}`, () => contentOf(join(desk, `${number}.status`)), 20)
    return { ok: Number(status) === 0, output: readFileSync(join(desk, `${number}.output`), 'utf8') }
  }

  async function act(kind: Entry['kind'], order: (words: string) => string) {
    const entry = rig.ledger.open(kind, name)
    const { ok, output } = await run(order(entry.words))
    Object.assign(entry, { outcome: ok ? 'acknowledged' : 'refused', spooled: output.includes('was kept') })
    return { ...entry, output }
  }

  return {
    run,
    milestone: () => act('milestone', (words) => `vigie report milestone ${words}`),
    ask: () => act('question', (words) => `vigie report ask ${words}`),
    deliver: () => act('delivery', (words) => `cd ${desk}; echo ${words} > ${words}; vigie report deliver ${words}`),
    deposit: () =>
      act('ticket', (words) => `echo ${words} > ${words}; vigie report deposit ${words} --message ${words}`),
    draft: () => act('draft', (words) => `echo ${words} > ${words}`),
    finish: () =>
      act('finish', (words) => `touch ${name}; git add . && git commit -qm ${words} && vigie report finish ${words}`),
  }
}

/** Asks for one launch. `started` is null if it turns out not to have been made. */
export async function askForLaunch(rig: Rig, repo: keyof Rig['repos']) {
  const entry = rig.ledger.open('launch')
  const name = entry.words
  mkdirSync(join(rig.folder, name))
  execFileSync('mkfifo', [join(rig.folder, name, 'orders')])
  const error = await request(rig, entry, () => rig.call('POST /api/tasks', { repo, prompt: name }))

  async function started() {
    const task = (await rig.until('the tasks', () => allTasks(rig))).find(({ title }) => title === name)
    if (!task) return null
    const person = personOn(rig, { id: task.id, name })
    await rig.until(`${name} to start`, async () => {
      const { session, asks } = await person.read()
      if (asks.length > 0) throw new Error(`${name} asks as it starts: ${asks[0].title} ${asks[0].text}`)
      return session === 'running' && existsSync(join(rig.folder, name, 'ready'))
    })
    return { id: task.id, name, agent: puppet(rig, name), person }
  }
  return { error, started }
}

export async function launch(rig: Rig, repo: keyof Rig['repos'] = 'app') {
  for (;;) {
    const task = await (await askForLaunch(rig, repo)).started()
    if (task) return task
  }
}

export type Launched = Awaited<ReturnType<typeof launch>>

/** A Claude Code session started outside Vigie. Each of its turns costs one token, so the count shows any loss. */
export async function adopt(rig: Rig, now = Date.now) {
  const name = `outside-${rig.ledger.entries.length}`
  const path = join(rig.folder, `${name}.jsonl`)
  function write(...lines: object[]) {
    const stamp = { timestamp: new Date(now()).toISOString(), sessionId: name, cwd: rig.folder }
    appendFileSync(path, lines.map((line) => `${JSON.stringify({ ...line, ...stamp })}\n`).join(''))
  }
  function turn() {
    const entry = Object.assign(rig.ledger.open('turn', name), { outcome: 'acknowledged' })
    write(claudeLine.user(name), claudeLine.reply(entry.words, 1))
  }
  turn()
  const [{ id }] = (await rig.until('an adoption', () => rig.call('POST /api/adopt', { files: [path] }))).items
  return { id, name, turn, read: () => rig.call('GET /api/tasks/{id}', { id }) }
}
