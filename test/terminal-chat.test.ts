import { join } from 'node:path'
import stringWidth from 'string-width'
import { expect, test } from 'vitest'
import { card, use } from './support/chat.ts'
import { deferred } from './support/deferred.ts'
import { registerGoal, TERMS } from './support/goals.ts'
import { startManagedVigie } from './support/manager.ts'
import { launchAsking } from './support/page.ts'
import { addPerson } from './support/people.ts'
import { contentOf } from './support/shell-tasks.ts'
import { openChat } from './support/terminal-chat.ts'
import { startVigie, type Vigie } from './support/vigie.ts'

const JAPANESE = 'ログイン画面を日本語に翻訳して、エラーの文言も分かりやすく直してください。'.repeat(2)
const CARD_KEYS = '↓ Continue · Enter decides'

const goalsOf = async (vigie: Vigie) => (await vigie.call('GET /api/goals')).items
const messagesOf = async (vigie: Vigie) =>
  (await vigie.call('GET /api/chat')).items.flatMap((entry) => (entry.type === 'message' ? entry.text : [])).reverse()

/** There is one box, whole, and as wide as the terminal. */
function hasOneBox(screen: string, columns: number) {
  const rows = screen.split('\n').filter((row) => /[╭╮╰╯]|│$/.test(row))
  return rows.length >= 3 && screen.split('╭').length === 2 && rows.every((row) => stringWidth(row) === columns)
}

test('a goal is drafted, redrafted and approved from the keyboard, at 80 columns and through resizes', async () => {
  const { vigie, manager } = await startManagedVigie()
  // Ink draws nothing where this is set.
  const chat = await openChat(vigie, { CI: 'true' })

  const rest = deferred()
  void manager.next('chat', [
    { stream: ['**承知しました。** Two things:\n\n- the `login` form\n', rest.promise, '- its errors'] },
  ])
  chat.type('日本👩‍👩‍👧語')
  chat.keys('Left', 'BSpace')
  await chat.shows('› 日本語 ')
  await expect.poll(() => chat.format('#{cursor_x} #{cursor_flag}')).toBe('8 1')
  chat.keys('End')
  chat.paste(`\n${JAPANESE}\nend`)
  await chat.shows('  end ')
  expect(hasOneBox(chat.screen(), 80)).toBe(true)
  expect(await messagesOf(vigie)).toEqual([])
  chat.keys('Enter')
  await chat.shows(/● 承知しました。 Two things:\n\n {2}• the login form\n\n. Writing/)
  expect(await messagesOf(vigie)).toEqual([`日本語\n${JAPANESE}\nend`])

  chat.type(JAPANESE)
  for (const [columns, rows] of [
    [44, 14],
    [120, 40],
    [80, 24],
  ]) {
    chat.tmux('resize-window', '-x', String(columns), '-y', String(rows))
    await expect.poll(() => hasOneBox(chat.all(), columns) && chat.count('› 日本語') === 1).toBe(true)
  }
  rest.resolve()
  await chat.hides('Esc stops')
  expect(['Earlier output', '承知しました', '• its errors'].map(chat.count)).toEqual([1, 1, 1])

  const criteria = Array.from({ length: 30 }, (_, index) => `Criterion ${index} holds`)
  void manager.next('chat', [use('draft_goal', { ...TERMS, criteria })], { when: '/make-goal' })
  chat.keys('C-c', '/')
  await chat.shows('/make-goal  Draft a goal')
  chat.keys('Tab')
  await chat.shows('› /make-goal ')
  chat.keys('Enter')
  await chat.shows(CARD_KEYS)
  await chat.hides('Esc stops')
  for (const criterion of criteria) expect(chat.count(criterion)).toBe(1)
  chat.keys('Enter', 'Up')
  await chat.shows('❯ Approve')
  chat.keys('Down')
  await chat.shows('❯ Continue')
  chat.keys('Enter')
  await chat.shows('Tab 1 card')

  // Approve is selected on one draft as another takes its place.
  chat.keys('Tab', 'Up')
  await chat.shows('❯ Approve')
  void manager.next('chat', [use('draft_goal', { ...TERMS, title: '挨拶' })])
  await vigie.call('POST /api/chat/messages', { text: '/make-goal' })
  await chat.shows(/│ P2 · Register the goal “挨拶” +│/)
  expect(chat.screen()).not.toContain('❯')
  chat.keys('Enter')
  await chat.shows(CARD_KEYS)
  expect(chat.all()).toContain('P1 replaced by P2')
  expect(await goalsOf(vigie)).toEqual([])
  chat.keys('Up', 'Enter')
  await chat.shows('✓ Registered the goal “挨拶”')
  expect(await goalsOf(vigie)).toMatchObject([{ title: '挨拶' }])

  void manager.next('chat', [use('propose_tasks', card({ Docs: 'true', Index: 'true' }))], { when: '/etc/hosts' })
  chat.send('/etc/hosts is wrong')
  await chat.shows('[ ] May merge and deploy')
  chat.keys('Up', 'Up', 'Space', 'Up', 'Space', 'Down', 'Down', 'Enter')
  await chat.shows(/✓ Launched “Docs”/)
  const { items } = await vigie.call('GET /api/tasks')
  expect(await Promise.all(items.map(({ id }) => vigie.task(id)))).toMatchObject([
    { title: 'Docs', mayMergeAndDeploy: true },
  ])

  await chat.hides('Esc stops')
  chat.keys('C-c')
  await chat.shows('Left with 0')
  expect(chat.all()).not.toContain('╭')
  expect(chat.format('#{cursor_flag} #{wrap_flag}')).toBe('1 1')
  expect((await openChat(vigie)).all()).toMatch(/承知しました.*P1 replaced by P2.*Launched “Docs”/s)
})

test('asks are answered and goals steered while the manager is busy, and nobody’s text drives the terminal', async () => {
  const { vigie, manager } = await startManagedVigie()
  const goal = await registerGoal(vigie)
  const early = await launchAsking(vigie, 'Storage', '"Which store?" --choice SQLite --choice Postgres')
  const chat = await openChat(vigie)
  const title = chat.format('#{pane_title}')

  const never = deferred()
  const hostile = 'Look \x1b]2;owned\x07\x1b[2J\x1b[31mhere &#x202e;'
  void manager.next('chat', [use('list_tasks', {}), { stream: [hostile, never.promise] }])
  chat.send('How is it going?')
  await chat.shows('Look �]2;owned��[2J�[31mhere �')
  chat.type('a draft')

  const question = `$'Which name?\\n\\e]2;owned\\aone\\ntwo\\nthree\\nfour'`
  const late = await goal.add('Naming', [`vigie report ask ${question}`])
  await chat.shows(/◆ .*Which name\?.*\n {2}Greet › Naming/)
  expect(chat.all()).not.toMatch(/four|Which store/)
  expect(chat.format('#{pane_title}')).toBe(title)

  await chat.shows('Ctrl+R 2 need you')
  chat.keys('C-r')
  await chat.shows('❯ Storage')
  chat.keys('Enter', 'Down', 'Down')
  await chat.shows('❯ Postgres')
  chat.keys('Enter')
  await chat.shows('❯ Naming')
  await expect.poll(() => vigie.heard(early.id)).toContain('Postgres')
  chat.keys('Enter')
  chat.send('こんにちは')
  await expect.poll(() => vigie.heard(late.id)).toContain('こんにちは')
  await chat.shows('› a draft')

  chat.keys('C-g', 'Enter', 'Down', 'Enter')
  await chat.shows('❯ Greet  Paused')
  await goal.until({ execution: 'paused' })
  chat.keys('Enter', 'Down', 'Enter')
  await chat.shows('❯ Greet  Running')
  chat.keys('Enter', 'Down', 'Down', 'Enter', 'Enter')
  await chat.shows('Why abort “Greet”?')
  chat.send('Not needed')
  await chat.shows(/Reason: Not needed.*❯ Cancel/s)
  expect(await goal.read()).toMatchObject({ execution: 'active' })
  chat.keys('Up', 'Enter')
  await chat.shows('✓ Aborted “Greet”')
  expect(await goal.logged('goal_log_abort')).toMatchObject([{ evidence: 'Not needed' }])

  await chat.shows(/Esc stops.*› a draft/s)
  chat.keys('Escape')
  await chat.shows('Stopped.')
  expect((await vigie.call('GET /api/chat')).items[0]).toMatchObject({ type: 'reply', stopped: true })
  never.resolve()
})

test('it offers to turn the manager on, outlives a restart, shows a command exactly, and lets a viewer only read', async () => {
  const vigie = await startVigie()
  expect(await vigie.cli('chat')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('needs a terminal') })
  const chat = await openChat(vigie)
  await chat.shows('The manager is off')
  chat.send('Hello')
  await chat.shows(/Turn it on with claude.*❯ Cancel/s)
  chat.keys('Up', 'Up', 'Enter')
  await chat.shows(/✓ The manager is on, with claude.*› Hello/s)

  await vigie.kill()
  await chat.shows('reconnecting')
  chat.keys('Enter')
  await chat.shows(/Your text is kept.*│ › Hello/s)
  await vigie.start()
  const { id } = await launchAsking(vigie, 'Storage', '"Which store?" --choice SQLite --choice Postgres')
  await chat.shows('Ctrl+R 1 needs you')
  expect(chat.screen()).not.toMatch(/not running|reconnecting/)
  void vigie.model.manager.next('chat', [{ fail: 'server_error' }])
  chat.keys('Enter')
  await chat.shows('Enter tries now')
  chat.keys('Enter')
  await chat.shows('● Done.')
  expect(chat.count('claude failed')).toBe(1)
  expect(await messagesOf(vigie)).toEqual(['Hello'])

  const steps = [{ shell: 'echo one >> a.txt &&\n  echo two >> a.txt', needsApproval: true }, { say: 'Written.' }]
  const task = await vigie.launch({ agent: 'claude', title: 'Count', prompt: vigie.model.script(steps) })
  await chat.shows('Ctrl+R 2 need you')
  chat.keys('C-r', 'Enter')
  await chat.shows(/1 │ echo one >> a.txt && +│\n│ 2 │ {3}echo two >> a.txt /)
  chat.keys('Down', 'Enter')
  await expect.poll(() => contentOf(join(task.worktree, 'a.txt'))).toBe('one\ntwo\n')

  const { token } = await addPerson(vigie, 'Viewer', 'viewer')
  const viewer = await openChat(vigie, { VIGIE_URL: vigie.url, VIGIE_TOKEN: token })
  await viewer.shows('You are a viewer')
  expect(viewer.all()).not.toContain('Hello')
  viewer.keys('C-r', 'Enter', 'Down', 'Enter')
  await viewer.shows(/Question · Storage.*You are a viewer/s)
  expect(viewer.screen()).not.toContain('❯')
  expect((await vigie.task(id)).asks).toHaveLength(1)
})
