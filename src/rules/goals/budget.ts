import { raiseAsk } from '../asks/lifecycle.ts'
import type { Policy } from '../policy.ts'
import { text } from '../text/text.ts'
import type { Goal, GoalChange } from './goal.ts'
import { about, topicGone } from './topics.ts'

export function tokensOf({ tokens }: Goal): number {
  return tokens.tasks + tokens.manager
}

export function goalBudgetOf(goal: Goal, { goalTokenBudget }: Policy): number | null {
  return goalTokenBudget === null ? null : goalTokenBudget * (goal.budgetRaises + 1)
}

/** Allows as many more budgets as it takes to be under the limit again. */
export function raiseBudget({ unit: goal, policy }: GoalChange): void {
  if (policy.goalTokenBudget !== null) goal.budgetRaises = Math.floor(tokensOf(goal) / policy.goalTokenBudget)
}

/** Opens and closes the ask from the present state, since the setting may change as well as the count. */
export function followBudget(change: GoalChange): void {
  const goal = change.unit
  const budget = goalBudgetOf(goal, change.policy)
  const overBudget = budget !== null && tokensOf(goal) > budget ? budget : null
  if (overBudget === goal.overBudget) return
  goal.overBudget = overBudget
  if (overBudget === null) return topicGone(change, 'budget', text('ended_budget_raised'))
  const wording = { title: text('ask_goal_over_budget', { budget: overBudget }), text: text('ask_goal_budget_text') }
  raiseAsk(change, { kind: 'blocked', ref: 'budget', cause: about('budget'), ...wording })
}
