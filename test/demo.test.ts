import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { execa } from 'execa'
import { expect, onTestFinished, test } from 'vitest'
import { createClient } from '../src/client/client.ts'
import { isAlive } from '../src/host/processes.ts'
import { createTmux } from '../src/host/tmux.ts'
import { inTerminal } from './support/pty.ts'
import { BUILT_CLI, createSandbox } from './support/sandbox.ts'

function newMachine() {
  const sandbox = createSandbox()
  onTestFinished(sandbox.remove)
  const files = () => [sandbox.env.TMPDIR, sandbox.home, sandbox.userHome].flatMap((folder) => readdirSync(folder))
  const before = files()
  const leftovers = () => files().filter((name) => !before.includes(name))
  return { ...sandbox, leftovers }
}

function startDemo({ env }: { env: Record<string, string> }) {
  const demo = execa(process.execPath, [BUILT_CLI, 'demo', '--json'], {
    env,
    extendEnv: false,
    reject: false,
    forceKillAfterDelay: false,
  })
  onTestFinished(async () => {
    demo.kill()
    await demo
  })
  return demo
}

test('the demo shows tasks in every state, can be played, and leaves nothing behind', async () => {
  const machine = newMachine()
  const demo = startDemo(machine)
  const { url, token, home } = JSON.parse(await once(demo.stdout, 'data').then(String))
  const call = createClient({ url, token })
  const labels = async () =>
    Object.fromEntries((await call('GET /api/tasks')).items.map((task) => [task.title, task.label]))
  await expect.poll(labels).toEqual({
    'Add a licence': 'done',
    'Tidy the checkout copy': 'idle',
    'Index the product search': 'working',
    'Compare three payment providers': 'needs_you',
    'Fix rounding in the cart total': 'needs_you',
    'Write the release notes': 'queued',
    'Move sessions out of memory': 'needs_you',
    'Generate gift card codes': 'done',
    'Keep gift card balances': 'done',
    'Redeem a gift card at the checkout': 'working',
    'Explain gift cards on the help page': 'queued',
  })
  const [goal] = (await call('GET /api/goals')).items
  const { tasks, notices } = await call('GET /api/goals/{id}', { id: goal.id })
  expect(tasks.map(({ integration }) => integration.state === 'integrated')).toEqual([true, true, false, false])
  expect(notices).toEqual([expect.stringContaining('The manager is off')])
  const [queued] = (await call('GET /api/tasks', { search: 'release notes' })).items
  expect((await call('GET /api/tasks/{id}', { id: queued.id })).amendments).toMatchObject([{ status: 'pending' }])
  const asks = (await call('GET /api/asks')).items
  expect(asks.map(({ kind }) => kind).sort()).toEqual(['merge', 'question', 'review'])
  expect(new Set((await call('GET /api/tasks')).items.map(({ agent }) => agent))).toEqual(new Set(['scripted-demo']))

  for (const { id, version, choices } of asks)
    await call('POST /api/asks/{id}/answer', { id, version, answer: choices[0] })
  await call('POST /api/tasks', { repo: 'shop', prompt: 'Anything else' })
  await expect
    .poll(async () => (await call('GET /api/asks')).items.map(({ kind }) => kind))
    .toEqual(Array(3).fill('merge'))
  expect(await labels()).toMatchObject({
    'Fix rounding in the cart total': 'done',
    'Compare three payment providers': 'done',
  })

  const agents = (await createTmux(home).panes()).map(({ pid }) => pid)
  expect(agents.length).toBeGreaterThan(3)
  demo.kill('SIGTERM')
  expect(await demo).toMatchObject({ exitCode: 0, stderr: '' })
  await expect.poll(() => agents.filter(isAlive)).toEqual([])
  expect(machine.leftovers()).toEqual([])
})

test('Ctrl+C in a terminal ends it', async () => {
  const { env, folder, leftovers } = newMachine()
  const terminal = inTerminal([process.execPath, BUILT_CLI, 'demo', '--no-open'], { env, cwd: folder })
  await terminal.shows('Ctrl+C ends it')
  expect(terminal.output()).toContain('Its agent is a script, with no model')
  terminal.type('\u0003')
  expect(await terminal.exited).toBe(0)
  expect(leftovers()).toEqual([])
})

test('it leaves nothing behind when it is stopped while it sets up', async () => {
  const machine = newMachine()
  const demo = startDemo(machine)
  await expect.poll(machine.leftovers, { interval: 5 }).not.toEqual([])
  demo.kill('SIGINT')
  expect(await demo).toMatchObject({ exitCode: 0, stdout: '', stderr: '' })
  expect(machine.leftovers()).toEqual([])
})

test('it refuses more tasks than it has scripts for, before it makes anything', async () => {
  const { env, leftovers } = newMachine()
  const refused = await execa(process.execPath, [BUILT_CLI, 'demo', '--tasks', '26'], {
    env,
    extendEnv: false,
    reject: false,
  })
  expect(refused).toMatchObject({ failed: true, stderr: expect.stringContaining('from 11 to 25') })
  expect(leftovers()).toEqual([])
})
