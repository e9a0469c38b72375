import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ASK, startWith } from './contract/agents.ts'
import { scratchFolder } from './support/scratch.ts'

const PLAN = { plan: '# Add a greeting\n\n1. Write the file' }
const GUARDED = { shell: 'touch ran', needsApproval: true } as const

function addUserHook({ userHome }, event: string, command: string) {
  const file = join(userHome, '.claude/settings.json')
  const settings = JSON.parse(readFileSync(file, 'utf8'))
  writeFileSync(
    file,
    JSON.stringify({ ...settings, hooks: { ...settings.hooks, [event]: [{ hooks: [{ type: 'command', command }] }] } }),
  )
}

test('full autonomy holds after an approval from Vigie and after a resume; a lower one in the terminal is pointed out', async () => {
  const { vigie, run, prompt, shows, presses, rests, terminal } = await startWith('claude', { ordinaryUser: true })
  const fromVigie = await run([PLAN, GUARDED, { say: 'Ran freely.' }], { plan: true, autonomy: 'full' })
  await vigie.answer(await vigie.ask(fromVigie, 'plan'), 'approve')
  await rests(fromVigie, 'Ran freely.')
  expect(await vigie.task(fromVigie)).toMatchObject({ asks: [], notices: [] })

  const id = await run([PLAN, { say: 'Implementing.' }], { plan: true, autonomy: 'full' })
  await vigie.ask(id, 'plan')
  await presses(id, terminal.approvePlan, terminal.planDialog)
  await vigie.until(id, { asks: [], notices: [expect.stringContaining('will now stop at each command')] })
  await rests(id, 'Implementing.')

  await vigie.call('POST /api/tasks/{id}/stop', { id })
  await vigie.until(id, { session: 'closed' })
  await vigie.call('POST /api/tasks/{id}/resume', { id })
  await vigie.tell(id, prompt([GUARDED, { say: 'Free again.' }]))
  await shows(id, 'Free again.')
  expect(await vigie.task(id)).toMatchObject({ asks: [], notices: [] })
})

test('the person’s own settings are used, and never edited', async () => {
  const { vigie, run, rests } = await startWith('claude')
  addUserHook(vigie, 'Stop', `touch ${vigie.folder}/own-hook-ran`)
  const file = join(vigie.userHome, '.claude/settings.json')
  const before = readFileSync(file, 'utf8')
  const id = await run([{ say: 'Ready.' }], { autonomy: 'edits', model: 'claude-scripted-9' })
  await rests(id, 'Ready.')
  await expect.poll(() => existsSync(join(vigie.folder, 'own-hook-ran'))).toBe(true)
  expect(readFileSync(file, 'utf8')).toBe(before)
  expect(readFileSync((await vigie.task(id)).transcript, 'utf8')).toContain('claude-scripted-9')
})

test('the transcript is found under folders with spaces, dots, Japanese and a long path', async () => {
  const parent = join(scratchFolder(), 'my_repo', 'My Repo.v2', '日本語', 'x'.repeat(160))
  mkdirSync(parent, { recursive: true })
  const { vigie, run, shows } = await startWith('claude', { parent })
  const id = await run([ASK, { say: 'Asked.' }])
  await shows(id, 'Asked.')
  await vigie.type(id, 'option B')
  const { worktree } = await vigie.until(id, { asks: [], notices: [], standingBackUntil: expect.any(String) })
  expect(worktree.length).toBeGreaterThan(220)
})

test('a transcript that never appears is said once; the buttons work and the agent is left alone', async () => {
  const { vigie, run, shows, hears } = await startWith('claude', {
    env: { CLAUDE_CODE_SKIP_PROMPT_HISTORY: '1' },
    // The prompt's proof must not fall due before Claude Code has begun its turn, on a busy machine too.
    config: { timings: { transcriptWithin: '1s', sweepEvery: '200ms', proofWithin: '15s' } },
  })
  const id = await run([GUARDED, ASK, { say: 'Asked.' }])
  const { pid } = await vigie
    .until(id, { notices: [expect.stringContaining('has not appeared')] })
    .then(() => vigie.tmux.pane(`vigie-${id}`))
  await vigie.answer(await vigie.ask(id, 'permission'), 'allow')
  await shows(id, 'Asked.')
  await vigie.type(id, 'option B')
  await hears(id, 'option B')
  await vigie.answer(await vigie.ask(id, 'question'), 'Use both')
  await hears(id, 'Use both')

  await vigie.until(id, { asks: [], messages: [{ status: 'sent' }] })
  expect((await vigie.journal(id)).filter(({ code }) => code === 'notice_transcript_missing')).toHaveLength(1)
  expect(readFileSync(join(vigie.home, 'vigie.log'), 'utf8').trim().split('\n')).toHaveLength(1)
  expect(await vigie.tmux.pane(`vigie-${id}`)).toMatchObject({ pid, dead: false })
})

test('a swallowed Enter is a visible failure, and no second one is sent', async () => {
  const { vigie, run, rests, timesHeard } = await startWith('claude', { config: { timings: { proofWithin: '3s' } } })
  writeFileSync(
    join(vigie.userHome, '.claude/keybindings.json'),
    JSON.stringify({ bindings: [{ context: 'Chat', bindings: { enter: 'chat:newline' } }] }),
  )
  const id = await run([{ say: 'Ready.' }])
  await rests(id, 'Ready.')
  await vigie.tell(id, 'Use tabs')
  await vigie.until(id, { messages: [{ status: 'failed', can: ['retry', 'withdraw'] }] })
  expect(timesHeard(id, 'Use tabs')).toBe(0)
  expect((await vigie.screen(id)).split('Use tabs')).toHaveLength(2)
})

test('a message that is logged 5 s late, across a kill of the server, arrives once', async () => {
  const { vigie, run, rests, hears, timesHeard } = await startWith('claude')
  addUserHook(vigie, 'UserPromptSubmit', `if grep -q "Use tabs"; then touch ${vigie.folder}/taken; sleep 5; fi`)
  const id = await run([{ say: 'Ready.' }])
  await rests(id, 'Ready.')
  await vigie.tell(id, 'Use tabs')
  await expect.poll(() => existsSync(join(vigie.folder, 'taken'))).toBe(true)
  await vigie.kill()
  await vigie.start()
  await vigie.tell(id, 'Then rest')
  await vigie.until(id, { messages: [{ status: 'delivered' }, { status: 'delivered' }] })
  await hears(id, 'Then rest')
  expect(timesHeard(id, 'Use tabs')).toBe(1)
})

test('a prompt too long for a command line arrives whole', async () => {
  const { vigie, prompt, shows, timesHeard } = await startWith('claude')
  const words = `${'A line of a very long specification.\n'.repeat(5000)}${prompt([{ say: 'Read it all.' }])}`
  const { id } = await vigie.launch({ agent: 'claude', prompt: words })
  await shows(id, 'Read it all.')
  expect(timesHeard(id, words)).toBe(1)
  await vigie.until(id, { messages: [], standingBackUntil: null })
})

test('a sub-agent’s permission prompt is an ask, after its parent’s turn has ended', async () => {
  const { vigie, run, shows } = await startWith('claude')
  const id = await run([{ subagent: [GUARDED, { say: 'Child done.' }], background: true }, { say: 'Delegated.' }])
  const ask = await vigie.ask(id, 'permission')
  expect(ask.text).toBe('touch ran')
  await vigie.answer(ask, 'allow')
  await shows(id, 'Delegated.')
  const { worktree } = await vigie.task(id)
  await expect.poll(() => existsSync(join(worktree, 'ran'))).toBe(true)
  await expect
    .poll(async () => (await vigie.call('GET /api/asks/{id}', { id: ask.id })).ending)
    .toMatchObject({ channel: 'card', provisional: false })
})
