import { expect, test } from 'vitest'
import { chatOf } from '../support/chat.ts'
import { deferred } from '../support/deferred.ts'
import { git } from '../support/git.ts'
import { eventsIn, followGoal, onGoal, registerGoal, TERMS } from '../support/goals.ts'
import { type ManagerStep, startManagedVigie } from '../support/manager.ts'
import { underMovedClock } from '../support/moved-clock.ts'
import { script } from '../support/shell-tasks.ts'
import { MINUTE } from '../support/task-world.ts'

const { commit, finish, awaits } = script
const saying = (words: string) => expect.stringContaining(words)
const task = (key: string, lines: string[], after: string[] = []) => ({
  key,
  title: key,
  prompt: lines.join('\n'),
  after,
})

test('pause holds, resume handles what was held, and abort is final, with events arriving meanwhile', async () => {
  const { vigie, manager } = await startManagedVigie()
  const tasks = [
    task('early', [awaits('go'), commit('a'), finish]),
    task('dies', [awaits('go'), 'exit 1']),
    task('long', [commit('b')], ['early']),
    task('last', [finish], ['long', 'dies']),
  ]
  const question =
    (text: string): ManagerStep =>
    ({ prompt }) => ({
      tool: 'put_question',
      input: { on: /Goal (\S+) is/.exec(prompt)[1], question: text },
    })
  void manager.next('goal', [onGoal('enqueue', { tasks }), question('Which tone?')])
  const goal = await registerGoal(vigie)
  const { id } = goal
  const [running, queued] = [{ session: 'running' }, { label: 'queued' }]
  const before = await goal.until({ tasks: [running, running, queued, queued], manager: { pendingEvents: 0 } })
  const [early, dies, long] = before.tasks

  expect(await vigie.call('POST /api/goals/{id}/pause', { id })).toMatchObject({
    execution: 'paused',
    asks: [{ title: 'Which tone?' }],
    controls: [
      { act: 'resume' },
      { act: 'abort', confirm: expect.stringMatching(/final.*voided.*interrupted.*branches stay/) },
    ],
  })
  const added = await goal.add('added', [commit('c')])
  await vigie.tell(dies.id, 'go')
  await goal.until({ manager: { pendingEvents: 1 } })
  await vigie.answer(before.asks[0], 'Warm')
  await vigie.tell(early.id, 'go')
  await vigie.until(early.id, { label: 'done' })
  expect(git(vigie.repo, 'show', `${goal.branch}:a`)).toBe('a')
  expect(await goal.read()).toMatchObject({ manager: { pendingEvents: 3, nextPatrolAt: null } })
  for (const waiting of [added, long]) expect((await vigie.task(waiting.id)).why).toBe('Waits for its goal to resume')
  expect(manager.turns('goal')).toHaveLength(1)

  const held = manager.next('goal', [
    onGoal('remove', { task: 'dies', reason: 'Not needed' }),
    onGoal('remove', { task: 'dies', reason: 'Not needed', replacedBy: ['last'] }),
    onGoal('remove', { task: 'dies', reason: 'Not needed', replacedBy: [] }),
    question('Which language?'),
  ])
  await vigie.call('POST /api/goals/{id}/resume', { id })
  expect(eventsIn(await held)).toMatch(/Event 2.*its session ended.*Event 3.*answered.*Which tone\?.*<person.*Warm/s)
  expect((await held).results).toEqual([
    saying('goal_remove_awaited'),
    saying('goal_cycle'),
    saying('removed'),
    saying('Asked'),
  ])
  const removed = { label: 'abandoned', removed: true }
  await goal.until({
    tasks: [{ label: 'done' }, removed, running, { ...queued, dependsOn: [long.id], why: saying('long') }, running],
    manager: { pendingEvents: 0 },
  })

  // The abort comes while a turn is under way, whose next call must find nothing to act on.
  const aborted = deferred()
  void manager.next('goal', [
    onGoal('tell', { task: 'long', text: 'Keep it short' }),
    onGoal('amend', { task: 'last', text: 'In French' }),
    async (turn) => {
      await aborted.promise
      return { tool: 'enqueue', input: { goal: id, tasks: [task(`late-${turn.results.length}`, [finish])] } }
    },
  ])
  await vigie.call('POST /api/goals/{id}/log', { id, text: 'Shorter, and in French' })
  await expect.poll(() => vigie.heard(long.id)).toMatch(/manager.*Keep it short/)
  await expect.poll(() => goal.logged('goal_log_amended')).toMatchObject([{ evidence: 'In French' }])
  expect(await goal.logged('goal_log_told')).toMatchObject([{ evidence: 'Keep it short', by: 'manager' }])
  await expect(vigie.call('POST /api/goals/{id}/abort', { id, reason: ' ' })).rejects.toMatchObject({ status: 400 })
  await vigie.call('POST /api/goals/{id}/abort', { id, reason: 'No longer wanted' })
  aborted.resolve()

  const voided = { label: 'abandoned', why: 'The goal was aborted: No longer wanted', session: 'closed' }
  await goal.until({
    ...{ progress: 'open', execution: 'aborted', asks: [], controls: [] },
    tasks: [{ label: 'done', integration: { state: 'integrated' } }, removed, voided, voided, voided],
    manager: { busySince: null },
  })
  expect([git(vigie.repo, 'show', `${goal.branch}:a`), git(vigie.repo, 'show', `${long.branch}:b`)]).toEqual(['a', 'b'])
  expect((await vigie.call('GET /api/asks')).items).toEqual([])
  for (const act of [vigie.call('POST /api/goals/{id}/resume', { id }), goal.add('late', [finish])])
    await expect(act).rejects.toMatchObject({ code: 'goal_aborted' })
})

test('the chat drafts a goal that only a person registers, and can only ask to pause it; a patrol takes up a failed turn', async () => {
  const { vigie, manager } = await startManagedVigie()
  const clock = await underMovedClock(vigie)
  const chat = chatOf(vigie).turn
  const draft = (input: object): ManagerStep => ({ tool: 'draft_goal', input: { ...TERMS, ...input } })
  const first = await chat('/make-goal', draft({ mainMerge: 'auto' }), draft({ target: 'nowhere' }), draft({}))
  expect(first.results).toEqual([saying('mainMerge'), saying('base_missing'), saying('Shown as P1')])
  const approval = { tool: 'approve_proposal', input: { id: 'P1', version: 1, quote: 'yes, go ahead' } }
  const second = await chat('/make-goal yes, go ahead', approval, draft({ outOfScope: ['Goodbyes'] }))
  expect(second.results).toEqual([saying('consent_not_plain'), saying('Shown as P2')])
  expect((await vigie.call('GET /api/goals')).items).toEqual([])
  const { items: cards } = await vigie.call('GET /api/asks')
  expect(cards).toMatchObject([
    { text: expect.stringMatching(/It says hello.*Goodbyes.*In app, for main.*waits for you/s) },
  ])

  void manager.next('goal', [{ fail: 'billing' }])
  await vigie.answer(cards[0], 'approve')
  await expect.poll(async () => (await vigie.call('GET /api/goals')).items).toHaveLength(1)
  const goal = followGoal(vigie, (await vigie.call('GET /api/goals')).items[0])
  await goal.until({ outOfScope: ['Goodbyes'], manager: { failedEvents: 1 } })
  expect((await vigie.call('GET /api/notices')).items[0]).toMatchObject({ kind: 'blocked', subject: { id: goal.id } })

  const steps = await goal.add('steps', [`vigie report steps '[x] Read' '[>] Write'`])
  await vigie.until(steps.id, { progress: { done: 1 } })
  const patrol = manager.next('goal', [], { when: '## Patrol' })
  clock.skip(16 * MINUTE)
  expect((await patrol).prompt).toMatch(
    /one step for longer.*A turn failed.*started at 20.*Current step, since 20\S+, begun 1 time\(s\): Write\nFinished at 20\S+: Read.*registered the goal/s,
  )
  await goal.until({ manager: { pendingEvents: 0 } })

  const other = await registerGoal(vigie, { title: 'Export invoices' })
  const pause = (quote: string): ManagerStep => ({
    tool: 'control_goal',
    input: { goal: other.id, act: 'pause', quote },
  })
  const note = (quote: string) => ({
    tool: 'note_on_goal',
    input: { goal: goal.id, text: 'They prefer French', quote },
  })
  const unclear = await chat('Pause it', pause('Pause it'), note('Pause it'))
  expect(unclear.prompt).toContain('Title: Export invoices')
  expect(unclear.results).toEqual([saying('goal_target_unclear'), saying('goal_note_not_asked')])
  const noted = await chat('Greet in French', note('French'), { tool: 'read_goal', input: { goal: goal.id } })
  expect(noted.results).toEqual([saying('Written'), saying('They prefer French')])
  expect((await vigie.call('GET /api/manager')).busiest).toContainEqual(expect.objectContaining({ name: 'Greet' }))
  await chat('Pause the invoices one', pause('Pause'))
  const { asks, execution } = await other.read()
  expect([execution, asks]).toMatchObject(['active', [{ kind: 'confirm', text: saying('Running tasks go on') }]])
  await vigie.answer(asks[0], 'approve')
  await other.until({ execution: 'paused', asks: [] })
})

test('failing work that is removed and enqueued under new keys still stops at its third attempt', async () => {
  const { vigie, manager } = await startManagedVigie()
  const enqueue = (key: string, ...before: string[]) => onGoal('enqueue', { tasks: [task(key, [...before, 'exit 1'])] })
  const remove = (key: string) => onGoal('remove', { task: key, reason: 'Start over' })
  const afterFailures = (count: number) => ({ when: `Failures so far: ${count}` })
  void manager.next('goal', [enqueue('first')])
  void manager.next('goal', [remove('first'), enqueue('second')], afterFailures(1))
  const replaced = manager.next('goal', [enqueue('third', awaits('go')), remove('second')], afterFailures(2))
  const last = manager.next('goal', [remove('third')], afterFailures(3))
  const goal = await registerGoal(vigie)
  await replaced
  const [, , third] = (await goal.until({ tasks: [{}, {}, { session: 'running' }] })).tasks
  await vigie.tell(third.id, 'go')

  expect((await last).results).toEqual([saying('goal_attempts_spent')])
  const { asks } = await vigie.task(third.id)
  expect(asks).toMatchObject([{ title: '3 attempts have failed, counting those of the tasks that it replaces' }])
})
