import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { findByArgument } from '../src/host/process-table.ts'
import { socketIn } from '../src/host/sockets.ts'
import { ASK } from './contract/agents.ts'
import { outsideTemporaryFolders, startWithCodex } from './support/codex.ts'
import { git } from './support/git.ts'
import { scratchFolder } from './support/scratch.ts'

const PLAN = { plan: '# Add a greeting\n\n1. Write the file' }
const GUARDED = { shell: 'touch ran', needsApproval: true } as const
const READ_ONLY = (toml: string) => toml.replace('"workspace-write"', '"read-only"')

const commit = (name: string) => ({ shell: `touch ${name} && git add ${name} && git commit -qm ${name}` })

async function processesOf({ home }, id: string) {
  return findByArgument(`unix://${socketIn(join(home, 'sessions', id), 'codex.sock')}`)
}

test('commits and reports from its sandbox: after a plan, after /new and after a resume', async () => {
  const rig = await startWithCodex({ parent: outsideTemporaryFolders() })
  const { vigie, run, prompt, rests, configure, stopAndResume, startAfresh, lastTurn } = rig
  configure(READ_ONLY)
  const outside = { shell: `touch ${vigie.repo}/escaped` }
  const report = { shell: 'vigie report milestone "From the sandbox"' }
  const id = await run([PLAN, commit('planned'), outside, report, { say: 'First.' }], { plan: true, autonomy: 'edits' })
  await vigie.answer(await vigie.ask(id, 'plan'), 'approve')
  await rests(id, 'First.')
  const { worktree } = await vigie.until(id, { milestone: { text: 'From the sandbox' } })

  await startAfresh(id)
  await vigie.tell(id, prompt([commit('fresh'), { say: 'Second.' }]))
  await rests(id, 'Second.')
  expect(readFileSync((await vigie.task(id)).transcript, 'utf8')).toContain(`task ${id}, supervised by Vigie`)

  await stopAndResume(id)
  await vigie.tell(id, prompt([commit('resumed'), outside, { say: 'Third.' }]))
  await rests(id, 'Third.')
  await startAfresh(id)
  await vigie.tell(id, prompt([commit('last'), { say: 'Fourth.' }]))
  await rests(id, 'Fourth.')
  expect(git(worktree, 'log', '--format=%s', '-4').split('\n')).toEqual(['last', 'resumed', 'fresh', 'planned'])
  expect(existsSync(join(vigie.repo, 'escaped'))).toBe(false)
  expect(await lastTurn(id)).toMatchObject({ sandbox: 'workspace-write', approval: 'on-request', mode: 'default' })
})

test('the person’s own settings are used, added to, and never edited', async () => {
  const { vigie, run, rests, configure, configFile, lastTurn } = await startWithCodex({
    parent: outsideTemporaryFolders(),
  })
  const ownRoot = join(vigie.folder, 'notes')
  mkdirSync(ownRoot)
  configure(
    (toml) => `developer_instructions = "Always use tabs."
${toml.replace('"on-request"', '"never"').replace('sandbox_mode = "workspace-write"', '')}
[sandbox_workspace_write]
writable_roots = ["${ownRoot}"]
# Otherwise Codex itself notes in this file what it has shown.
[tui]
screen_reader_detection_done = true
show_tooltips = false
`,
  )
  const before = readFileSync(configFile, 'utf8')
  const id = await run([{ shell: `touch ${ownRoot}/written` }, commit('own'), ASK, { say: 'Ready.' }], {
    model: 'gpt-6.3-astra-scripted',
  })
  await rests(id, 'Ready.')
  const { worktree } = await vigie.until(id, { asks: [{ kind: 'question' }] })

  expect(await lastTurn(id)).toMatchObject({
    sandbox: 'workspace-write',
    approval: 'never',
    model: 'gpt-6.3-astra-scripted',
  })
  expect([existsSync(join(ownRoot, 'written')), git(worktree, 'log', '--format=%s', '-1')]).toEqual([true, 'own'])
  expect(vigie.model.heard()).toContain('Always use tabs.')
  expect(vigie.model.timesHeard('supervised by Vigie')).toBe(1)
  expect(readFileSync(configFile, 'utf8')).toBe(before)
})

test('with the person’s hooks turned off, the protocol still comes, beside their instructions', async () => {
  const { vigie, run, rests, configure } = await startWithCodex()
  configure((toml) => `developer_instructions = "Always use tabs."\n${toml.replace('[features]', '$&\nhooks = false')}`)
  await rests(await run([{ say: 'Ready.' }]), 'Ready.')
  expect(['Always use tabs.', 'supervised by Vigie'].map(vigie.model.timesHeard)).toEqual([1, 1])
})

test('full autonomy holds after an approval from Vigie and after a resume, and so does Plan mode until then', async () => {
  const { vigie, run, prompt, rests, lastTurn, stopAndResume, startAfresh } = await startWithCodex()
  const full = { sandbox: 'danger-full-access', approval: 'never' }
  const id = await run([{ say: 'Thinking.' }, PLAN, { say: 'Implementing.' }], { plan: true, autonomy: 'full' })
  await rests(id, 'Thinking.')
  await stopAndResume(id)
  await vigie.tell(id, 'Go on')
  const ask = await vigie.ask(id, 'plan')
  expect(await lastTurn(id)).toMatchObject({ mode: 'plan' })
  await vigie.answer(ask, 'approve')
  await rests(id, 'Implementing.')
  expect(await lastTurn(id)).toMatchObject({ ...full, mode: 'default' })

  await stopAndResume(id)
  await vigie.type(id, prompt([{ say: 'Back.' }]))
  await rests(id, 'Back.')
  expect(await lastTurn(id)).toMatchObject({ ...full, mode: 'default' })

  await startAfresh(id)
  await startAfresh(id)
  await vigie.type(id, prompt([{ say: 'Afresh.' }]))
  await rests(id, 'Afresh.')
  expect(await lastTurn(id)).toMatchObject(full)
})

test.each([
  ['review hooks', (toml: string) => `${toml}\n[[hooks.Stop]]\nhooks = [{ type = "command", command = "true" }]\n`],
  ['log in', (toml: string) => toml.replace('env_key = "SCRIPTED_MODEL_KEY"', 'requires_openai_auth = true')],
])('its start-up dialog “%s” is named, and left unanswered', async (name, edit) => {
  const { vigie, run, configure, shows } = await startWithCodex()
  configure(edit)
  const id = await run([{ say: 'Ready.' }])
  expect(await vigie.ask(id, 'blocked')).toMatchObject({ terminal: true, title: expect.stringContaining(name) })
  expect(vigie.model.calls()).toBe(0)
  if (name === 'log in') return

  // The person's own hook, and none of Vigie's.
  await shows(id, '1 hook is new')
  vigie.keys(id, 'Escape')
  await shows(id, 'Ready.')
  await vigie.until(id, { asks: [] })
})

test('a folder that has just been trusted gets Codex’s own default, and its next launch asks nothing', async () => {
  const { vigie, run, rests, configure, lastTurn, stopAndResume } = await startWithCodex({ untrusted: true })
  configure((toml) => toml.replace(/^(sandbox_mode|approval_policy).*$/gm, ''))
  const id = await run([{ say: 'Ready.' }])
  await vigie.ask(id, 'blocked')
  vigie.keys(id, 'Enter')
  await rests(id, 'Ready.')
  expect(await lastTurn(id)).toMatchObject({ sandbox: 'workspace-write', approval: 'on-request' })
  await stopAndResume(id)
})

test('settings that Codex cannot read fail the launch, in its own words', async () => {
  const { vigie, run, configure } = await startWithCodex()
  configure((toml) => `approval_policy = = 3\n${toml}`)
  const ask = await vigie.ask(await run([]), 'blocked')
  expect(ask).toMatchObject({ title: expect.stringContaining('could not read out its settings') })
  expect(ask.text).toContain('config.toml')
})

test('neither process outlives the other, and only a kill is a lost session', async () => {
  const parent = join(scratchFolder(), "My Repo's.v2", '日本語', 'x'.repeat(160))
  mkdirSync(parent, { recursive: true })
  const { vigie, run, rests } = await startWithCodex({ parent })
  const lost = async () => (await vigie.call('GET /api/asks')).items.filter(({ taskId }) => taskId === null)
  async function ends(id: string) {
    await vigie.until(id, { label: 'session_closed' })
    await expect.poll(() => processesOf(vigie, id)).toEqual([])
  }

  const quitting = await run([{ shell: 'sleep 654321', background: true }, { say: 'Ready.' }])
  await rests(quitting, 'Ready.')
  expect(await processesOf(vigie, quitting)).toHaveLength(2)
  await vigie.type(quitting, '/quit')
  await ends(quitting)
  await expect.poll(() => findByArgument('654321')).toEqual([])
  expect(await lost()).toEqual([])

  for (const victim of ['terminal', 'server']) {
    const id = await run([GUARDED])
    await vigie.ask(id, 'permission')
    const { pid: terminal } = await vigie.tmux.pane(`vigie-${id}`)
    const server = (await processesOf(vigie, id)).find((pid) => pid !== terminal)
    process.kill({ terminal, server }[victim], 'SIGKILL')
    await ends(id)
    expect(await lost()).toHaveLength(1)
  }
})

test('a message goes to the thread on screen, after /resume too', async () => {
  const { vigie, run, rests, prompt, shows, startAfresh } = await startWithCodex()
  const id = await run([{ say: 'In the first.' }])
  await rests(id, 'In the first.')
  const { conversation } = await vigie.task(id)
  await startAfresh(id)
  await vigie.tell(id, prompt([{ say: 'In the second.' }]))
  await rests(id, 'In the second.')

  await vigie.type(id, `/resume ${conversation}`)
  await shows(id, 'In the first.')
  await vigie.tell(id, prompt([ASK, { say: 'Back again.' }]))
  await shows(id, 'Back again.')
  await vigie.until(id, { conversation, asks: [{ kind: 'question' }] })
})

test('a thread that began while Vigie was down is followed, and has its tools', async () => {
  const { vigie, run, rests, prompt, shows } = await startWithCodex()
  const id = await run([{ say: 'Ready.' }])
  await rests(id, 'Ready.')
  const { conversation } = await vigie.task(id)
  await vigie.kill()
  await vigie.type(id, '/new')
  const shown = async () => (await vigie.tmux.pane(`vigie-${id}`)).title.match(/^[\da-f-]+/)?.[0] ?? ''
  await expect.poll(async () => conversation.startsWith(await shown())).toBe(false)
  await vigie.type(id, prompt([{ shell: 'vigie report milestone Offline' }, { say: 'Alone.' }]))
  await shows(id, 'Alone.')
  await vigie.start()

  await vigie.until(id, { conversation: expect.not.stringContaining(conversation), milestone: { text: 'Offline' } })
  await vigie.tell(id, prompt([ASK]))
  await vigie.ask(id, 'question')
})

test('a message can be withdrawn while a command runs', async () => {
  const { vigie, run, shows } = await startWithCodex()
  const id = await run([
    { shell: 'touch started; until [ -e go ]; do sleep 0.1; done; echo at-$((6*7))' },
    { say: 'Over.' },
  ])
  const { worktree } = await vigie.until(id, { session: 'running' })
  await expect.poll(() => existsSync(join(worktree, 'started'))).toBe(true)
  const regretted = await vigie.tell(id, 'Delete everything')
  await vigie.tell(id, 'Use tabs')
  await vigie.until(id, { messages: [{ why: expect.stringContaining('busy') }, { status: 'waiting' }] })
  await vigie.call('POST /api/tasks/{id}/messages/{messageId}/withdraw', { id, messageId: regretted.id })
  writeFileSync(join(worktree, 'go'), '')

  await shows(id, 'Use tabs')
  await expect.poll(() => ['at-42', 'Use tabs', 'Delete everything'].map(vigie.model.timesHeard)).toEqual([1, 1, 0])
})

test('a background command is work while it writes, and is shown until it ends', async () => {
  const { vigie, run, rests } = await startWithCodex({ config: { timings: { idleAfter: '3s' } } })
  const loop = 'until [ -e stop ]; do [ -e talk ] && date; sleep 0.2; done'
  const steps = {
    code: `await tools.update_plan({ plan: ['Serve'].map((step) => ({ step, status: 'in_progress' })) })`,
  }
  const id = await run([steps, { shell: loop, background: true }, { say: 'Serving.' }])
  await rests(id, 'Serving.')
  const { worktree } = await vigie.until(id, { label: 'idle', notices: [expect.stringContaining(loop)] })
  writeFileSync(join(worktree, 'talk'), '')
  await vigie.until(id, { label: 'working', steps: [{ text: 'Serve', status: 'active' }] })
  writeFileSync(join(worktree, 'stop'), '')
  await vigie.until(id, { label: 'idle', notices: [] })
})

test('a usage limit says when it resets', async () => {
  const { vigie, run } = await startWithCodex()
  const id = await run([{ fail: 'usage_limit', resetsAt: Date.parse('2099-03-17T12:34:00Z') }])
  expect((await vigie.ask(id, 'blocked')).title).toMatch(/resets .*\d:\d[49]/)
})

test('a session started outside is adopted, then relaunched in its own thread with its own policies', async () => {
  const { vigie, prompt, rests, lastTurn } = await startWithCodex({ config: { timings: { sweepEvery: '1s' } } })
  const { command, env } = vigie.agents.codex
  const words = prompt([{ subagent: [{ say: 'Child done.' }] }, { say: 'Outside.' }])
  const own = [...command, '--no-daemon', '-s', 'danger-full-access', '-a', 'never', words]
  await vigie.tmux.start({ name: 'outside', cwd: vigie.repo, command: own, env: { ...vigie.env, ...env } })
  await expect.poll(() => vigie.tmux.screen('outside')).toContain('Outside.')

  const [{ id }, ...others] = (await vigie.call('POST /api/adopt', {})).items
  expect(others).toEqual([])
  const { conversation } = await vigie.task(id)
  // Only Linux says which process holds a thread.
  if (process.platform === 'linux') await expect.poll(async () => (await vigie.task(id)).can).not.toContain('resume')

  await vigie.tmux.stop('outside')
  await vigie.until(id, { can: expect.arrayContaining(['resume']) })
  await vigie.call('POST /api/tasks/{id}/resume', { id })
  await vigie.tell(id, prompt([ASK, { say: 'Inside.' }]))
  await rests(id, 'Inside.')
  await vigie.until(id, { adopted: false, conversation, asks: [{ kind: 'question' }] })
  expect(await lastTurn(id)).toMatchObject({ sandbox: 'danger-full-access', approval: 'never' })
  expect(vigie.model.timesHeard('supervised by Vigie')).toBe(1)
})
