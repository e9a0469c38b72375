import { describe, expect, test } from 'vitest'
import {
  certifiedTask,
  DAY,
  dialogs,
  HOUR,
  PERSON,
  refusalOf,
  runningTask,
  SECOND,
  type TaskWorld,
} from '../../../test/support/task-world.ts'
import { abandonTask } from '../tasks/ending.ts'
import { acceptTask, requestChanges } from '../tasks/person.ts'
import { isNewReport, reportResolved } from '../tasks/reports.ts'
import { stopSession } from '../tasks/session.ts'

describe('asking', () => {
  test('the same question again changes nothing, and another is another ask', () => {
    const world = runningTask()
    for (const question of ['Which colour?', 'Which colour?', 'Which size?']) world.ask(question)
    expect(world.openAsks().map(({ version }) => version)).toEqual([1, 1])
  })

  test('a question reworded under its key is a new version, and the old one cannot be answered', () => {
    const world = runningTask()
    const seen = world.ask('Which colour?', { key: 'colour' })
    expect(world.ask('Which shade?', { key: 'colour' })).toMatchObject({ id: seen.id, version: 2 })
    expect([() => world.answer(seen, 'Red'), () => world.close(seen)].map(refusalOf)).toEqual([
      'ask_stale',
      'ask_stale',
    ])
  })

  test('choices must differ, and hold the default', () => {
    const world = runningTask()
    expect(refusalOf(() => world.ask('Which?', { choices: ['A', 'A'] }))).toBe('ask_choices_repeat')
    expect(refusalOf(() => world.ask('Which?', { default: 'Green' }))).toBe('ask_default_not_a_choice')
  })

  test('an abandoned task’s agent is told to stop, whatever it reports', () => {
    const world = runningTask()
    world.person(abandonTask)
    const reports = [() => world.ask(), () => world.milestone(), () => world.finish()]
    expect(reports.map(refusalOf)).toEqual(Array(3).fill('report_task_abandoned'))
  })

  test('a report that comes twice is new once', () => {
    const world = runningTask()
    expect(['one', 'two', 'one'].map((id) => world.agent((change) => isNewReport(change, id)))).toEqual([
      true,
      true,
      false,
    ])
  })
})

describe('answering', () => {
  test('keeps who, when and where, and hands the answer to the agent as the person’s', () => {
    const world = runningTask()
    const ask = world.ask()
    world.answer(ask, 'Green, in fact')
    expect(world.latest(ask)).toMatchObject({
      status: 'answered',
      ending: { answer: 'Green, in fact', channel: 'card', actor: PERSON, at: world.now },
    })
    expect(world.messages()).toMatchObject([{ sender: PERSON, text: 'My answer to “Which colour?”: Green, in fact' }])
  })

  test('the first answer wins, and a later one is told of it', () => {
    const world = runningTask()
    const ask = world.ask()
    world.answer(ask, 'Red')
    for (const answer of ['Red', 'Blue'])
      expect(() => world.answer(ask, answer)).toThrow(/already answered in Vigie on .*: Red/)
    world.type('Blue')
    expect([world.latest(ask).ending?.answer, world.messages().length]).toEqual(['Red', 1])
  })

  test('a blocker offers Retry', () => {
    const world = runningTask()
    world.answer(world.ask('The registry is down', { blocker: true, choices: [] }), 'retry')
    expect(world.messages()[0].text).toBe('Try again now what was blocked: The registry is down')
  })

  test('a merge takes no free text', () => {
    const world = certifiedTask()
    expect(refusalOf(() => world.answer(world.open('merge'), 'looks good'))).toBe('ask_unknown_answer')
  })
})

describe('a question', () => {
  const closings: [string, (world: TaskWorld) => unknown][] = [
    ['agent_resolved', (world) => world.agent((change) => reportResolved(change, null, 'Found it in the docs'))],
    ['agent_moved_on', (world) => world.milestone()],
    ['agent_moved_on', (world) => world.finish()],
    ['task_ended', (world) => world.person(abandonTask)],
    ['task_ended', (world) => world.person(acceptTask)],
    ['session_closed', (world) => world.exit(null)],
    ['typed_choice', (world) => world.type('Blue')],
  ]

  test.each(closings)('closes by the rule %s, with evidence, and stays open once reopened', (rule, happen) => {
    const world = runningTask()
    const ask = world.ask()
    happen(world)
    expect(world.latest(ask).ending).toMatchObject({ closedBy: { rule }, evidence: { code: expect.any(String) } })
    expect(world.journal.findLast(({ text }) => /^journal_ask_/.test(text.code))?.evidence).not.toBeNull()
    expect(world.reopen(ask)).toBe(rule)
    world.pass(HOUR)
    world.server(() => undefined)
    expect(world.latest(ask)).toMatchObject({ status: 'open', version: 2 })
  })

  test('that was reopened is closed by a new fact, and not by the same one read again', () => {
    const world = runningTask()
    const ask = world.ask()
    world.pass(SECOND)
    const typed = { type: 'typed', at: world.now + 5 * SECOND, text: 'Blue' } as const
    world.see(typed)
    world.reopen(ask)
    world.see(typed)
    expect(world.openKinds()).toEqual(['question'])
    world.milestone()
    expect(world.openKinds()).toEqual([])
  })

  test('is closed neither by activity nor by age', () => {
    const world = runningTask()
    world.ask()
    world.turn(true)
    world.see({ type: 'steps', steps: [{ text: 'Paint', status: 'done' }] })
    world.turn(false)
    world.pass(30 * DAY)
    expect(world.asks()).toMatchObject([{ status: 'open' }])
  })

  test('must be named by an agent that has several', () => {
    const world = runningTask()
    world.ask('Which colour?', { key: 'colour' })
    world.ask('Which size?')
    const resolve = (name: string | null) =>
      refusalOf(() => world.agent((change) => reportResolved(change, name, null)))
    expect([null, 'shape', 'colour'].map(resolve)).toEqual(['report_which_ask', 'report_no_such_ask', null])
    expect(world.why()).toBe('Which size?')
  })
})

test('a merge ask outlives the session, and a milestone', () => {
  const world = certifiedTask()
  world.milestone()
  world.person(stopSession)
  world.exit(null)
  expect(world.openKinds()).toEqual(['merge'])
})

describe('reopening', () => {
  test('is possible for a day', () => {
    const world = runningTask()
    const [one, other] = [world.ask('One?'), world.ask('Other?')]
    world.milestone()
    world.pass(DAY)
    expect(refusalOf(() => world.reopen(one))).toBeNull()
    world.pass(1)
    expect(refusalOf(() => world.reopen(other))).toBe('ask_not_reopenable')
  })

  test('is refused for an answer given on the card, and when the question has been asked again', () => {
    const world = runningTask()
    const [answered, closed] = [world.ask('One?'), world.ask('Other?')]
    world.answer(answered, 'Red')
    world.milestone()
    world.ask('Other?')
    expect([answered, closed].map((ask) => refusalOf(() => world.reopen(ask)))).toEqual([
      'ask_not_reopenable',
      'ask_still_open',
    ])
  })

  test('on an abandoned task offers Close only', () => {
    const world = runningTask()
    const ask = world.ask()
    world.person(abandonTask)
    world.reopen(ask)
    expect(refusalOf(() => world.answer(world.latest(ask), 'Red'))).toBe('ask_close_only')
    world.close(world.latest(ask))
    expect(world.openKinds()).toEqual([])
  })

  test('a review whose result no longer stands does not offer to request changes', () => {
    const world = certifiedTask()
    world.close(world.open('merge'))
    const review = world.open('review')
    world.person((change) => requestChanges(change, 'Shorter'))
    world.reopen(review)
    expect(world.offer(review)).toMatchObject({ verbs: ['accept', 'abandon'], reply: null })
  })
})

test.each([
  ['permission', 'approve'],
  ['permission', 'Yes'],
  ['plan', 'allow'],
] as const)('a %s is not turned down by “%s”', (kind, answer) => {
  const world = runningTask()
  world.show(dialogs[kind]())
  expect(refusalOf(() => world.answer(world.open(kind), answer))).toBe('ask_unknown_answer')
  world.answer(world.open(kind), `${answer}, but not today`)
  expect(world.task.dialogs).toMatchObject([{ reply: { granted: false } }])
})
