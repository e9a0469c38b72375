import { describe, expect, test } from 'vitest'
import { type ManagedWorld, managedTask } from '../../../test/support/managed-world.ts'
import { dialogs, HOUR, refusalOf } from '../../../test/support/task-world.ts'
import type { Ask } from '../asks/ask.ts'
import { verbatim } from '../text/text.ts'
import { inWords } from '../text/words.ts'
import { closeOnWords } from './evidence.ts'
import { releaseHeldNotices } from './held-notices.ts'
import { joinQuestion, leaveQuestion, takeJoiner, textWithJoiners } from './joining.ts'
import { askAboutTask, rewordAsk, withdrawQuestion } from './questions.ts'

const reword = (world: ManagedWorld, { id }: Ask, question: string) =>
  refusalOf(() => world.acts((change) => rewordAsk(change, id, question)))
const shown = (ask: Ask) => inWords(textWithJoiners(ask) ?? verbatim(''))

test('a rewording is a new version that shows the first words, to which the answer goes', () => {
  const world = managedTask()
  const ask = world.ask('Which one?')
  world.beginTurn()()
  reword(world, ask, 'Which colour for the banner?')
  world.pass(1)
  world.ask('Which one?')
  expect([world.why(), shown(world.latest(ask)), world.due()]).toEqual([
    'Which colour for the banner?',
    expect.stringContaining('Which one?'),
    [],
  ])
  expect(refusalOf(() => world.answer(ask, 'Red'))).toBe('ask_stale')
  world.answer(world.latest(ask), 'Red')
  expect(world.messages()).toMatchObject([{ text: 'My answer to “Which one?”: Red' }])
})

test('a question reworded twice in an hour is not reworded again, and a permission never is', () => {
  const world = managedTask()
  const ask = world.ask()
  expect(['A?', 'B?', 'C?'].map((question) => reword(world, ask, question))).toEqual([null, null, 'reworded_enough'])
  world.pass(HOUR)
  expect(reword(world, ask, 'C?')).toBeNull()
  world.show(dialogs.permission())
  expect(reword(world, world.open('permission'), 'May it list files?')).toBe('reword_not_a_question')
})

test('the manager has one question open on a task, and withdraws only its own, once', () => {
  const world = managedTask()
  const put = (question: string) => world.acts((change) => askAboutTask(change, { question, choices: [] }))
  const withdraw = ({ id }: Ask) => refusalOf(() => world.acts((change) => withdrawQuestion(change, id, 'Moot')))
  const own = put('Keep the old API?')
  expect([refusalOf(() => put('Keep the old one?')), world.due()]).toEqual(['question_asked_already', []])
  expect([withdraw(world.ask()), withdraw(own)]).toEqual(['withdraw_not_own', null])
  expect(world.latest(own).ending?.evidence).toEqual(verbatim('Moot'))
  world.reopen(own)
  expect(withdraw(own)).toBe('ask_was_reopened')
  world.answer(world.latest(own), 'Yes')
  expect(world.messages()).toMatchObject([{ text: 'Vigie asked me “Keep the old API?”. My answer: Yes' }])
})

describe('a question that joins another', () => {
  function joinedPair(raise: (world: ManagedWorld) => unknown = (world) => world.ask('What shade?')) {
    const [host, joiner] = [managedTask({ id: 'host' }), managedTask({ id: 'joiner', title: 'Footer' })]
    const asked = host.ask()
    raise(joiner)
    const own = joiner.open('question')
    const joined = joiner.acts((change) => joinQuestion(change, own.id, { task: host.task, ask: asked }))
    host.manager((change) => takeJoiner(change, asked.id, joined))
    const hear = () => joiner.server((change) => leaveQuestion(change, own.id, host.latest(asked)))
    return { host, joiner, asked, own, hear }
  }

  test('is shown on that other, and takes its answer once, as the person’s', () => {
    const { host, joiner, asked, hear } = joinedPair()
    expect(shown(host.latest(asked))).toBe('Your answer also goes to:\n- Footer, which asked: What shade?')
    expect(joiner.why()).toBe('Waits for your answer to “Greet”')
    expect(refusalOf(() => host.answer(asked, 'Red'))).toBe('ask_stale')
    host.answer(host.latest(asked), 'Red')
    hear()
    hear()
    const text = 'My answer to “What shade?”: Red (given to another task, which asked “Which colour?”)'
    expect([joiner.messages(), joiner.openKinds()]).toMatchObject([[{ sender: { kind: 'person' }, text }], []])
  })

  test('answers its dialog, also with free text that was typed to the other', () => {
    const { host, joiner, asked, hear } = joinedPair((world) => world.show(dialogs.question()))
    const written = [{ where: 'terminal' as const, at: host.now + 1, text: 'Take the warm one' }]
    host.manager((change) => closeOnWords(change, asked.id, 'warm', written))
    hear()
    expect(joiner.task.dialogs[0]?.reply).toEqual({ granted: true, answers: ['Take the warm one'] })
  })

  test('is back in the inbox if the other ends unanswered', () => {
    const { host, joiner, own, hear } = joinedPair()
    host.milestone()
    hear()
    expect([joiner.latest(own).joinedTo, joiner.openKinds(), joiner.messages()]).toEqual([undefined, ['question'], []])
  })

  test('has no notice of its own, unless it comes back', () => {
    const [answered, dropped] = [joinedPair(), joinedPair()]
    for (const { joiner } of [answered, dropped]) joiner.pass(HOUR)
    answered.host.answer(answered.host.latest(answered.asked), 'Red')
    dropped.host.milestone()
    expect(dropped.joiner.announced).toEqual([])
    for (const { hear } of [answered, dropped]) hear()
    expect([answered.joiner.announced, dropped.joiner.announced]).toMatchObject([[], [{ askId: dropped.own.id }]])
  })

  test.each<[string, (world: ManagedWorld) => unknown]>([
    ['its turn ends', (world) => world.beginTurn()()],
    ['its turn fails', (world) => world.beginTurn()(false)],
    ['it is paused', (world) => world.setManager('paused')],
    ['it is slow', (world) => world.pass(world.policy.joinWithinMs)],
    ['there is none to join', (world) => world.server(releaseHeldNotices)],
  ])('is announced once if the manager does not join it: %s', (_, happen) => {
    const world = managedTask()
    const { id } = world.ask()
    expect([world.openKinds(), world.announced]).toEqual([['question'], []])
    happen(world)
    expect(world.announced).toMatchObject([{ kind: 'question', askId: id }])
    world.pass(HOUR)
    expect(world.announced).toHaveLength(1)
  })

  test('makes no chain, and never joins a permission or another person’s task', () => {
    const { host, joiner, asked, own } = joinedPair()
    const third = managedTask({ id: 'third' })
    const theirs = managedTask({ id: 'theirs', owner: 'other' })
    const join = (world: ManagedWorld, ask: Ask) =>
      refusalOf(() => world.acts((change) => joinQuestion(change, ask.id, { task: third.task, ask: third.ask() })))
    const link = { taskId: 'third', askId: 'third-a1', name: 'Third', question: verbatim('?') }
    host.show(dialogs.permission())
    expect([
      join(host, asked),
      join(theirs, theirs.ask()),
      join(host, host.open('permission')),
      refusalOf(() => joiner.manager((change) => takeJoiner(change, own.id, link))),
    ]).toEqual(['join_has_joiners', 'join_other_task', 'join_not_a_question', 'join_not_a_question'])
  })
})
