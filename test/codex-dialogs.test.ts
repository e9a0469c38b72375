import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { startWithCodex } from './support/codex.ts'
import { deferred } from './support/deferred.ts'

const PLAN = { plan: '# Add a greeting\n\n1. Write the file' }
const guarded = (shell: string) => ({ shell, needsApproval: true })

test('a plan approved in copy mode gets no key until that ends, and then a single Esc', async () => {
  const { vigie, run, shows, terminal } = await startWithCodex()
  const hold = deferred()
  const id = await run([PLAN, { say: 'Implemented.', until: hold.promise }], { plan: true })
  const ask = await vigie.ask(id, 'plan')
  await shows(id, terminal.planDialog)
  vigie.tmuxRun('copy-mode', '-t', `=vigie-${id}:`)
  await vigie.answer(ask, 'approve')
  await expect.poll(() => vigie.model.calls()).toBe(2)
  await vigie.kill()
  await vigie.start()
  expect(await vigie.tmux.pane(`vigie-${id}`)).toMatchObject({ inCopyMode: true })

  vigie.keys(id, '-X', 'cancel')
  await expect.poll(() => vigie.screen(id)).not.toContain(terminal.planDialog)
  // A second Esc would have interrupted the turn.
  hold.resolve()
  await shows(id, 'Implemented.')
  expect([vigie.model.timesHeard('I approve your plan'), (await vigie.task(id)).standingBackUntil]).toEqual([1, null])
})

test('a plan put aside in the terminal closes its ask, and holds no message back', async () => {
  const { vigie, run, shows, presses, terminal, ending, lastTurn } = await startWithCodex()
  const id = await run([PLAN], { plan: true })
  const ask = await vigie.ask(id, 'plan')
  await shows(id, terminal.planDialog)
  await vigie.kill()
  await vigie.start()
  // A note gets through a dialog, and shows that Vigie is connected again.
  await vigie.call('POST /api/tasks/{id}/control', { id, control: 'manager' })
  await vigie.tell(id, 'Use tabs')
  await vigie.until(id, { messages: [{ status: 'delivered' }, { why: 'a dialog is open in the terminal' }] })

  await presses(id, 'Escape', terminal.planDialog)
  await vigie.until(id, { asks: [], messages: [{}, { status: 'delivered' }] })
  expect([await ending(ask), await lastTurn(id)]).toMatchObject([{ answer: null }, { mode: 'plan' }])
})

test('“clear context and implement” approves the plan, and the task follows', async () => {
  const { vigie, run, presses, terminal, ending } = await startWithCodex()
  const id = await run([PLAN], { plan: true })
  const ask = await vigie.ask(id, 'plan')
  const { conversation } = await vigie.task(id)
  await presses(id, '2', terminal.planDialog)
  await vigie.until(id, { asks: [], conversation: expect.not.stringContaining(conversation) })
  await expect.poll(() => ending(ask)).toMatchObject({ answer: 'approve', channel: 'terminal', provisional: false })
  await vigie.tell(id, 'Use tabs')
  await vigie.until(id, { messages: [{ status: 'delivered' }] })
})

test('an asynchronous question is answered from Vigie or in the terminal', async () => {
  const { vigie, run, prompt, shows, hears, ending } = await startWithCodex()
  const question = (asyncQuestion: string) => ({ asyncQuestion, choices: ['SQLite', 'Postgres'] })
  const id = await run([question('Which database?'), { say: 'Asked.' }])
  await shows(id, 'Asked.')
  await vigie.answer(await vigie.ask(id, 'question'), 'Postgres')
  await hears(id, 'Which database?”: Postgres')
  await shows(id, 'Done.')

  const hold = deferred()
  await vigie.tell(id, prompt([question('And for tests?'), { say: 'Asked again.', until: hold.promise }]))
  const ask = await vigie.ask(id, 'question')
  await shows(id, 'to answer')
  vigie.keys(id, 'S-Left')
  await shows(id, '1. SQLite')
  vigie.keys(id, 'Enter')
  await shows(id, 'to be submitted')
  hold.resolve()
  await expect.poll(() => ending(ask)).toMatchObject({ answer: 'SQLite', channel: 'terminal' })
})

test('a file change shows its diff, also when it was asked while Vigie was down', async () => {
  const { vigie, run, rests, prompt, shows, configure } = await startWithCodex()
  configure((toml) => toml.replace('"workspace-write"', '"read-only"'))
  const add = (name: string) => ({
    code: `await tools.apply_patch("*** Begin Patch\\n*** Add File: ${name}\\n+hello there\\n*** End Patch")`,
  })
  const id = await run([add('one.txt'), { say: 'Patched.' }])
  const ask = await vigie.ask(id, 'permission')
  expect(ask.text).toMatch(/one\.txt\n\+?hello there/)
  await vigie.answer(ask, 'allow')
  await rests(id, 'Patched.')

  await vigie.kill()
  await vigie.type(id, prompt([add('two.txt'), { say: 'Patched again.' }]))
  await shows(id, 'make the following edits')
  await vigie.start()
  const late = await vigie.ask(id, 'permission')
  expect(late.text).toMatch(/two\.txt\n\+?hello there/)
  await vigie.answer(late, 'allow')
  await shows(id, 'Patched again.')
  const { worktree } = await vigie.task(id)
  expect(['one.txt', 'two.txt'].map((name) => existsSync(join(worktree, name)))).toEqual([true, true])
})

test('another MCP server’s tool is allowed or denied from either side; its form is left to the terminal', async () => {
  const { vigie, run, shows, hears, configure, ending } = await startWithCodex()
  const server = fileURLToPath(new URL('./support/mcp-server.mjs', import.meta.url))
  configure((toml) => `${toml}\n[mcp_servers.cloud]\ncommand = "node"\nargs = ["${server}"]\nrequired = true\n`)
  const call = (tool: string, to = '') => ({ code: `text(await tools.mcp__cloud__${tool}({ to: '${to}' }))` })
  const id = await run([...['staging', 'live', 'demo'].map((to) => call('deploy', to)), call('configure')])
  const askFor = async (words: string) =>
    (await vigie.until(id, { asks: [{ text: expect.stringContaining(words) }] })).asks[0]

  await vigie.answer(await askFor('staging'), 'allow')
  await vigie.answer(await askFor('live'), 'deny')
  const inTerminal = await askFor('demo')
  await shows(id, 'to: demo')
  vigie.keys(id, 'Enter')
  await expect.poll(() => ending(inTerminal)).toMatchObject({ answer: 'allow', channel: 'terminal' })

  const form = await askFor('Which region?')
  expect(form).toMatchObject({ terminal: true, choices: [], reply: null })
  await shows(id, 'Which region?')
  await vigie.type(id, 'north')
  await hears(id, 'Configured for north')
  await vigie.until(id, { asks: [] })
  expect(['staging', 'live', 'demo'].map((to) => vigie.model.timesHeard(`Deployed to ${to}`))).toEqual([1, 0, 1])
})

test('a request for more permissions is granted from Vigie', async () => {
  const { vigie, run, hears, configure, ending } = await startWithCodex()
  configure((toml) => toml.replace('[features]', '$&\nrequest_permissions_tool = true'))
  const id = await run([
    { code: 'text(await tools.permissions__request_permissions({ permissions: { network: { enabled: true } } }))' },
  ])
  const ask = await vigie.ask(id, 'permission')
  expect(ask.text).toContain('network')
  await vigie.answer(ask, 'allow')
  await hears(id, '"network":{"enabled":true}')
  await expect.poll(() => ending(ask)).toMatchObject({ channel: 'card', provisional: false })
})

test('a sub-agent’s approvals are asks of their own, across a restart, and its parent hears why one is denied', async () => {
  const { vigie, run, hears, ending } = await startWithCodex()
  const child = [guarded(`echo "it's $((1+1))" > allowed`), guarded('touch denied'), { say: 'Child done.' }]
  const id = await run([{ subagent: child, background: true }, guarded('touch parent')])
  const { worktree, conversation } = await vigie.until(id, { asks: [{ kind: 'permission' }, { kind: 'permission' }] })
  await vigie.kill()
  await vigie.start()
  const askFor = async (text: string) => {
    const find = async () => (await vigie.task(id)).asks.find((ask) => ask.text === text)
    await expect.poll(find).toBeDefined()
    return find()
  }

  await vigie.answer(await askFor(child[0].shell), 'allow')
  const denied = await askFor('touch denied')
  await vigie.answer(denied, 'Not on a Friday')
  await expect.poll(() => ending(denied)).toMatchObject({ channel: 'card', provisional: false })
  await vigie.answer(await askFor('touch parent'), 'allow')
  await hears(id, 'sub-agent run this:\ntouch denied\nMy reason: Not on a Friday')

  await expect.poll(() => existsSync(join(worktree, 'parent'))).toBe(true)
  expect([readFileSync(join(worktree, 'allowed'), 'utf8'), existsSync(join(worktree, 'denied'))]).toEqual([
    "it's 2\n",
    false,
  ])
  await vigie.until(id, { asks: [], conversation, standingBackUntil: null })
})

test('an approval that the terminal settled while Vigie was down is closed, before its command ends', async () => {
  const { vigie, run, shows, terminal } = await startWithCodex()
  const id = await run([guarded('touch started; sleep 600')])
  await vigie.ask(id, 'permission')
  const { worktree } = await vigie.task(id)
  await shows(id, terminal.permissionDialog)
  await vigie.kill()
  vigie.keys(id, terminal.allow)
  await expect.poll(() => existsSync(join(worktree, 'started'))).toBe(true)
  await vigie.start()
  await vigie.until(id, { label: 'working', asks: [] })
})
