import { expect, test } from 'vitest'
import { HOUR, MINUTE, queuedTask, runningTask, SECOND, type TaskWorld } from '../../../test/support/task-world.ts'
import { amendTask, missedAmendments } from '../amendments/amendments.ts'
import { beginChange } from '../change.ts'
import { followClockBack } from './clock-set-back.ts'
import { processStarting, startTask } from './launch.ts'
import { settleTask } from './settle.ts'

function setBack(world: TaskWorld, byMs: number) {
  world.now -= byMs
  world.server(({ unit, now }) => followClockBack(unit, now))
}

test('after the clock is set back, a turn still ends, and the task idles in the usual time', () => {
  const world = runningTask()
  world.see({ type: 'turn', at: world.now, open: true, pushed: true })
  setBack(world, 5 * HOUR)
  world.see({ type: 'turn', at: world.now - SECOND, open: false, pushed: true })
  expect([world.task.turn.open, world.label()]).toEqual([false, 'working'])
  world.pass(3 * MINUTE)
  expect(world.label()).toBe('idle')
})

test('an amendment counts as read before the finish, or after it, whatever the clock did in between', () => {
  const [read, missed] = [runningTask(), runningTask()]
  for (const world of [read, missed]) world.person((change) => amendTask(change, 'In French', null))
  read.deliver()
  missed.finish()
  for (const world of [read, missed]) setBack(world, HOUR)
  read.finish()
  missed.deliver()
  expect([missedAmendments(read.task), missedAmendments(missed.task)]).toEqual([[], [1]])
})

test('clocks that differ by seconds move nothing', () => {
  const world = runningTask()
  const before = world.task
  setBack(world, 10 * SECOND)
  expect(world.task).toEqual(before)
})

function starting() {
  const world = queuedTask()
  world.server(startTask)
  world.server((change) => processStarting(change, change.unit.session.run, null))
  return world
}

test.each([
  ['blocked', starting, 2 * MINUTE],
  ['control', runningTask, 3 * MINUTE],
])('a sleep is no silence: the %s ask waits until the agent has had time to wake', (kind, make, graceMs) => {
  const { task, policy, now } = make()
  const wokeAt = now + 9 * HOUR
  function settledAt(time: number) {
    const change = beginChange(task, { now: time, wokeAt, policy, actor: { kind: 'server' } })
    return [settleTask(change), change.unit.asks.map((ask) => ask.kind)]
  }
  expect(settledAt(wokeAt)).toEqual([wokeAt + graceMs, []])
  expect(settledAt(wokeAt + graceMs)[1]).toEqual([kind])
})
