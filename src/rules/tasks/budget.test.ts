import { expect, test } from 'vitest'
import { evidence, runningTask } from '../../../test/support/task-world.ts'
import { resumeTask } from './launch.ts'

/** Past its budget, with a verdict from Vigie waiting. */
function overBudget() {
  const world = runningTask({ policy: { tokenBudget: 1000 } })
  world.see({ type: 'tokens', count: 600 }, { type: 'tokens', count: 1900 })
  world.finish()
  world.judge(evidence({ dirty: ['a.ts'] }))
  return world
}

test('tokens add up, and the budget itself may be spent', () => {
  const world = runningTask({ policy: { tokenBudget: 1000 } })
  world.see({ type: 'tokens', count: 600 }, { type: 'tokens', count: 400 })
  expect([world.task.tokens, world.openKinds()]).toEqual([1000, []])
})

test('past it there is one ask, and only a person’s words go out', () => {
  const world = overBudget()
  world.see({ type: 'tokens', count: 50 })
  world.tell('Commit that')
  world.deliver()
  expect(world.asks()).toMatchObject([{ kind: 'blocked', version: 1 }])
  expect(world.messages()).toMatchObject([{ status: 'waiting', why: 'waits_budget' }, { status: 'delivered' }])
})

test('Continue releases what was held, until the next budget is spent', () => {
  const world = overBudget()
  world.answer(world.open('blocked'), 'continue')
  expect([world.openKinds(), world.messages()[0].why]).toEqual([[], 'waits_its_turn'])
  expect(world.send()).not.toBeNull()
  world.see({ type: 'tokens', count: 501 })
  expect(world.why()).toBe('It is past its budget of 3,000 tokens')
})

test('an ask that a person closed does not come back at the next token', () => {
  const world = overBudget()
  world.close(world.open('blocked'))
  world.see({ type: 'tokens', count: 50 })
  expect(world.openKinds()).toEqual([])
})

test('but it does when the conversation goes on while messages are held, since nothing else releases them', () => {
  const world = overBudget()
  world.close(world.open('blocked'))
  world.tell('Go on')
  world.answer(world.open('blocked'), 'continue')
  world.deliver()
  expect(world.messages()).toMatchObject([{ purpose: 'verdict', status: 'delivered' }, { status: 'delivered' }])
})

test('and not for a message of the person’s alone', () => {
  const world = runningTask({ policy: { tokenBudget: 1000 } })
  world.see({ type: 'tokens', count: 1001 })
  world.close(world.open('blocked'))
  world.tell('Go on')
  expect(world.openKinds()).toEqual([])
})

test('an ask that closed with the session comes back with it', () => {
  const world = overBudget()
  world.exit(null)
  world.person(resumeTask)
  world.boot()
  expect(world.offer(world.open('blocked')).verbs).toEqual(['continue'])
})

test('the ask follows the setting, up and down', () => {
  const world = overBudget()
  for (const [tokenBudget, kinds] of [
    [5000, []],
    [1000, ['blocked']],
  ] as const) {
    world.policy = { ...world.policy, tokenBudget }
    world.server(() => undefined)
    expect(world.openKinds()).toEqual(kinds)
  }
})
