import { SERVER } from '../actor.ts'
import { actingAs } from '../change.ts'
import { followBudget } from './budget.ts'
import type { GoalChange } from './goal.ts'
import { followMergeAsk } from './pr.ts'
import { isPatrolEntry, patrolDueAt, wantsTurn } from './turns.ts'

/** Draws every consequence of a change and of the time. Returns when the goal must next be settled. */
export function settleGoal(decision: GoalChange): number | null {
  const change = actingAs(decision, SERVER)
  const { unit: goal, now, policy } = change
  if (!goal.ending) {
    followBudget(change)
    followMergeAsk(change)
  }
  if ((patrolDueAt(goal, policy) ?? Infinity) <= now) goal.patrol.due = true
  if (wantsTurn(goal, policy) && goal.turnSince === null) change.effects.add('goal_turn')
  if (change.journal.some(({ text }) => !isPatrolEntry(text))) goal.workedAt = now
  return patrolDueAt(goal, policy)
}
