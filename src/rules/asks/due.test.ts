import { expect, test } from 'vitest'
import { DAY, HOUR, MINUTE, runningTask, START } from '../../../test/support/task-world.ts'

test('a due question is reminded of once, then closes with no answer, and the agent hears its default', () => {
  const world = runningTask()
  const ask = world.ask('Which colour?', { dueAt: START + 3 * HOUR, default: 'Red' })
  world.pass(2 * HOUR - 1)
  expect(world.announced.filter(({ isReminder }) => isReminder)).toEqual([])
  world.pass(HOUR)
  expect(world.announced.filter(({ isReminder }) => isReminder)).toMatchObject([
    { at: START + 2 * HOUR, askId: ask.id },
  ])
  world.pass(1)
  expect(world.latest(ask)).toMatchObject({ status: 'closed', ending: { answer: null, closedBy: { rule: 'expired' } } })
  expect(world.messages()).toMatchObject([
    { sender: { kind: 'server' }, text: expect.stringMatching(/approves nothing.*Red/) },
  ])

  world.reopen(ask)
  world.pass(DAY)
  expect(world.latest(ask).status).toBe('open')
})

test('an ask is never enrolled afterwards, nor with a date that has passed', () => {
  const world = runningTask()
  world.ask('Which colour?', { key: 'colour' })
  world.ask('Which shade?', { key: 'colour', dueAt: START + HOUR })
  world.ask('Which size?', { dueAt: START - MINUTE })
  world.pass(DAY)
  expect(world.openAsks().map(({ dueAt }) => dueAt)).toEqual([null, null])
  expect(world.announced.map(({ isReminder }) => isReminder)).toEqual([undefined, undefined])
})

test('a reminder that the expiry overtook, as when the server was down, is superseded', () => {
  const world = runningTask()
  world.ask('Is the database up?', { dueAt: START + HOUR, blocker: true, choices: [], default: 'Drop it' })
  world.now += DAY
  world.server(() => undefined)
  expect(world.journalled('journal_reminder_superseded')).toHaveLength(1)
  expect(world.announced.filter(({ isReminder }) => isReminder)).toEqual([])
  expect(world.messages()[0].text).not.toContain('Drop it')
})

test('news of an expiry is withdrawn once the reopened question is answered in the terminal', () => {
  const world = runningTask()
  const ask = world.ask('Which colour?', { dueAt: START + HOUR, default: 'Red' })
  world.pass(HOUR)
  world.reopen(ask)
  world.type('Blue')
  expect(world.messages()).toMatchObject([{ status: 'withdrawn', why: 'withdrawn_answered_elsewhere' }])
})
