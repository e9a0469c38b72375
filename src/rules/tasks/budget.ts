import { causeGone, openAsks, raiseAsk } from '../asks/lifecycle.ts'
import type { Policy } from '../policy.ts'
import { text } from '../text/text.ts'
import type { Task, TaskChange } from './task.ts'

export function budgetOf(task: Task, { tokenBudget }: Policy): number | null {
  return tokenBudget === null || task.readOnly ? null : tokenBudget * (task.budgetRaises + 1)
}

export function isOverBudget(task: Task, policy: Policy): boolean {
  return task.tokens > (budgetOf(task, policy) ?? Infinity)
}

export function countTokens(change: TaskChange, count: number): void {
  const task = change.unit
  const wasOver = isOverBudget(task, change.policy)
  task.tokens += count
  if (wasOver || task.ending || !isOverBudget(task, change.policy)) return
  const title = text('ask_over_budget', { budget: budgetOf(task, change.policy) ?? 0 })
  raiseAsk(change, { kind: 'blocked', ref: 'budget', cause: { type: 'budget' }, title, text: text('ask_budget_text') })
}

/** Allows as many more budgets as it takes to be under the limit again. */
export function raiseBudget(change: TaskChange): void {
  const { tokenBudget } = change.policy
  if (tokenBudget !== null) change.unit.budgetRaises = Math.floor(change.unit.tokens / tokenBudget)
}

/** The setting itself may have been raised. */
export function closeSpentBudgetAsk(change: TaskChange): void {
  const neverReopened = openAsks(change, 'budget').some(({ spentFacts }) => spentFacts.length === 0)
  if (neverReopened && !isOverBudget(change.unit, change.policy))
    causeGone(change, 'budget', text('ended_budget_raised'))
}
