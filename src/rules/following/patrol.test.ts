import { expect, test } from 'vitest'
import { type ManagedWorld, managedTask } from '../../../test/support/managed-world.ts'
import { HOUR, MINUTE } from '../../../test/support/task-world.ts'
import { changeControl } from '../tasks/control.ts'
import { reportSteps } from '../tasks/reports.ts'
import { nudgeAgent } from './nudges.ts'
import { isWorthATurn, type Look, lookAt } from './patrol.ts'

/** What each of three hourly patrols shows the manager of the task. */
function patrols(world: ManagedWorld, justBefore: (world: ManagedWorld) => unknown = () => undefined) {
  let look: Look | undefined
  return [1, 2, 3].map(() => {
    world.pass(HOUR - 5 * MINUTE)
    justBefore(world)
    world.pass(5 * MINUTE)
    look = lookAt(world.task, look, world.now, world.policy) ?? undefined
    if (!look || !isWorthATurn(look, world.now, world.policy)) return null
    look.shown = true
    return look.concern
  })
}

const works = (world: ManagedWorld) => world.turn(true)

test('an agent that has stopped or gone silent is shown once, and again after a nudge', () => {
  const [stopped, silent, nudged] = [managedTask(), managedTask(), managedTask()]
  works(silent)
  expect([patrols(stopped), patrols(silent)]).toEqual([
    ['idle', null, null],
    ['silent', null, null],
  ])
  const nudge = () => [nudged.acts((change) => nudgeAgent(change, 'Go on')), nudged.deliver()]
  expect(patrols(nudged, nudge)).toEqual(['idle', 'idle', null])
})

test('a working agent is shown only when one step outlasts an interval with no milestone', () => {
  const [stuck, advancing] = [managedTask(), managedTask()]
  for (const world of [stuck, advancing])
    world.agent((change) => reportSteps(change, [{ text: 'Test', status: 'active' }]))
  expect(patrols(stuck, works)).toEqual([null, 'step', null])
  expect(patrols(advancing, (world) => [works(world), world.milestone()])).toEqual([null, null, null])
})

test.each<[string, (world: ManagedWorld) => unknown]>([
  ['waits on a person', (world) => world.ask()],
  ['waits on a merge', (world) => (world.task.finish ? null : [world.finish(), world.judge(), world.deliver()])],
  ['is under human control', (world) => world.person((change) => changeControl(change, 'human'))],
  ['a person is typing to', (world) => world.type('Wait for me')],
])('a task that %s is never shown', (_, state) => {
  expect(patrols(managedTask(), state)).toEqual([null, null, null])
})
