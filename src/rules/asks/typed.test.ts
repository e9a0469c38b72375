import { expect, test } from 'vitest'
import { certifiedTask, dialogs, PERSON, runningTask, SECOND } from '../../../test/support/task-world.ts'
import { verbatim } from '../text/text.ts'

test('a typed choice answers the question, even in mid-turn, and nothing is sent on top of it', () => {
  const world = runningTask()
  world.turn(true)
  const ask = world.ask()
  world.type('option B please')
  expect(world.latest(ask).ending).toMatchObject({
    answer: 'Blue',
    channel: 'terminal',
    actor: PERSON,
    evidence: verbatim('option B please'),
  })
  expect(world.messages()).toEqual([])
  expect(() => world.answer(ask, 'Red')).toThrow(/already answered in the terminal/)
})

test.each(['not B', 'what about the tests?', 'A or B'])('“%s” leaves it open, with a note of when', (words) => {
  const world = runningTask()
  const ask = world.ask()
  world.type(words)
  expect(world.latest(ask)).toMatchObject({ status: 'open', version: 1, typedAt: world.now })
})

test('a choice that fits two open questions closes neither, and one that fits one closes that one', () => {
  const world = runningTask()
  world.ask('Which colour?')
  world.ask('Which size?', { choices: ['Small', 'Large'] })
  world.type('B')
  expect(world.openAsks()).toHaveLength(2)
  world.type('Large')
  expect(world.openAsks()).toMatchObject([{ title: verbatim('Which colour?') }])
})

test('what was typed before this version was asked does not count', () => {
  const world = runningTask()
  world.ask('Which colour?', { key: 'colour' })
  world.pass(10 * SECOND)
  const ask = world.ask('Which colour?', { key: 'colour', choices: ['Green', 'Black'] })
  world.see({ type: 'typed', at: world.now - SECOND, text: 'B' })
  expect(world.latest(ask)).toMatchObject({ status: 'open', typedAt: null })
})

test('words grant no permission, plan or merge', () => {
  const world = certifiedTask()
  world.show(dialogs.plan())
  world.show(dialogs.permission())
  for (const words of ['allow', 'approve', 'merge', 'yes', '1']) world.type(words)
  expect(world.openKinds()).toEqual(['merge', 'plan', 'permission'])
})

test('a typed choice answers a question that the agent asked without waiting', () => {
  const world = runningTask()
  world.show(dialogs.question(['Which colour?'], false))
  world.type('Red')
  expect([world.asks()[0].ending?.answer, world.task.dialogs]).toEqual(['Red', []])
})

test('it does not answer a dialog that is still on screen, which takes only its own keys', () => {
  const world = runningTask()
  world.show(dialogs.question())
  world.type('Red')
  expect(world.openKinds()).toEqual(['question'])
})
