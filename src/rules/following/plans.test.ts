import { expect, test } from 'vitest'
import { type ManagedWorld, managedTask } from '../../../test/support/managed-world.ts'
import { dialogs, HOUR, MINUTE, refusalOf } from '../../../test/support/task-world.ts'
import { changeControl } from '../tasks/control.ts'
import { giveUpOnReplies } from '../tasks/settle.ts'
import { verbatim } from '../text/text.ts'
import { inWords } from '../text/words.ts'
import { judgePlan, type PlanVerdict, planMark, planWithManager } from './plans.ts'

/** The plan is with the manager, and `judge` gives a verdict on it as it is now. */
function planned() {
  const world = managedTask()
  world.show(dialogs.plan())
  const pending = planWithManager(world.task)
  const mark = pending && planMark(pending)
  const judge = (verdict: PlanVerdict, reason = 'As asked') =>
    world.acts((change) => judgePlan(change, mark, verdict, reason))
  return { world, judge }
}

test('an approval answers the dialog in the manager’s own name, and troubles nobody', () => {
  const { world, judge } = planned()
  expect(world.why()).toBe('The manager is reading its plan')
  judge('approve')
  expect(world.effects).toContain('answer_dialog')
  expect(world.task.dialogs[0]?.reply).toMatchObject({ managersWords: expect.stringMatching(/^From Vigie’s manager/) })
  expect(refusalOf(() => judge('approve'))).toBe('no_plan_to_judge')
  world.dialogEnds('plan', { by: 'vigie' })
  world.pass(HOUR)
  expect([world.asks(), world.journalled('journal_plan_approved')]).toEqual([[], []])
  expect(world.journalled('journal_manager_plan_approve')).toMatchObject([
    { actor: { kind: 'manager' }, evidence: verbatim('As asked') },
  ])
  expect(world.messages()).toMatchObject([{ sender: { kind: 'manager' }, wakes: false }])
})

test('a plan sent back names its sender', () => {
  const { world, judge } = planned()
  judge('send_back', 'Add tests')
  const words = 'From Vigie’s manager, not from the person: Add tests'
  expect(world.task.dialogs[0]?.reply).toEqual({ granted: false, words })
})

test('a doubt opens the ask with the plan, which is then the person’s alone', () => {
  const { world, judge } = planned()
  judge('ask', 'It drops a table')
  expect(inWords(world.open('plan').text ?? verbatim(''))).toMatch(/It drops a table[\s\S]*# Add a greeting/)
  expect(refusalOf(() => judge('approve'))).toBe('no_plan_to_judge')
})

test('with no verdict the ask appears after 5 minutes', () => {
  const { world } = planned()
  world.pass(5 * MINUTE - 1)
  expect(world.openKinds()).toEqual([])
  world.pass(1)
  expect([world.openKinds(), world.due()]).toEqual([['plan'], []])
})

const absences: [string, (world: ManagedWorld) => unknown][] = [
  ['off', (world) => world.setManager('off')],
  ['paused', (world) => world.setManager('paused')],
  ['capped', (world) => Array.from({ length: 6 }, () => world.acts(() => undefined))],
  ['not in control', (world) => world.person((change) => changeControl(change, 'human'))],
]

test.each(absences)('the ask appears at once if the manager is, or becomes, %s', (_, leave) => {
  const before = managedTask()
  leave(before)
  before.show(dialogs.plan())
  const { world: after } = planned()
  leave(after)
  expect([before.openKinds(), after.openKinds()]).toEqual([['plan'], ['plan']])
})

test.each([true, false])('a turn that ends with no verdict shows the ask at once (handled: %s)', (handled) => {
  const { world } = planned()
  world.beginTurn()(handled)
  expect(world.openKinds()).toEqual(['plan'])
})

test('a person who comes to the terminal has the plan to themselves', () => {
  const { world, judge } = planned()
  world.see({ type: 'typing', at: world.now })
  expect([refusalOf(() => judge('approve')), world.openKinds(), world.due()]).toEqual([
    'hands_off_standing_back',
    [],
    [],
  ])
})

test('the manager judges only a plan that it was given whole', () => {
  const { world, judge } = planned()
  world.show(dialogs.plan('# Drop the database'))
  expect(refusalOf(() => judge('approve'))).toBe('plan_not_read')

  const unread = managedTask()
  unread.show(dialogs.plan(''))
  expect(unread.due()).toEqual([])
  unread.show(dialogs.plan('x'.repeat(unread.policy.longestPlan + 1)))
  expect(unread.openKinds()).toEqual(['plan'])
})

test('a verdict that does not reach the dialog becomes an ask for the terminal', () => {
  const { world, judge } = planned()
  judge('approve')
  world.pass(MINUTE)
  world.server(giveUpOnReplies)
  expect(world.offer(world.open('plan')).terminal).toBe(true)
  expect(world.messages().filter(({ status }) => status === 'waiting')).toEqual([])
})
