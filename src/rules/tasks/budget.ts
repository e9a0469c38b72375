import { causeGone, raiseAsk } from '../asks/lifecycle.ts'
import { isUnsent } from '../messages/message.ts'
import type { Policy } from '../policy.ts'
import { text } from '../text/text.ts'
import type { Task, TaskChange } from './task.ts'

export function budgetOf(task: Task, { tokenBudget }: Policy): number | null {
  return tokenBudget === null || task.readOnly ? null : tokenBudget * (task.budgetRaises + 1)
}

export function isOverBudget(task: Task, policy: Policy): boolean {
  return task.goal?.hold === 'budget' || task.tokens > (budgetOf(task, policy) ?? Infinity)
}

/** Allows as many more budgets as it takes to be under the limit again. */
export function raiseBudget(change: TaskChange): void {
  const { tokenBudget } = change.policy
  if (tokenBudget !== null) change.unit.budgetRaises = Math.floor(change.unit.tokens / tokenBudget)
}

export function declineBudget({ unit }: TaskChange): void {
  unit.budgetDeclinedAfter = unit.messageCount
}

/** Only the ask releases Vigie's messages, so it comes back when the conversation goes on without them. */
function holdsBackMore({ messages, messageCount, budgetDeclinedAfter = 0 }: Task): boolean {
  const isHolding = messages.some((message) => isUnsent(message) && message.wakes && message.sender.kind !== 'person')
  return isHolding && messageCount > budgetDeclinedAfter
}

/** Opens and closes the ask from the present state, since the setting may change as well as the count. */
export function followBudget(change: TaskChange): void {
  const task = change.unit
  const budget = budgetOf(task, change.policy)
  if (budget === null || task.tokens <= budget) {
    if (task.budgetAskedFor !== null) causeGone(change, 'budget', text('ended_budget_raised'))
    task.budgetAskedFor = null
    return
  }
  const isNews = task.budgetAskedFor !== budget && !task.revisit
  if (task.session.phase !== 'running' || task.ending || !(isNews || holdsBackMore(task))) return
  task.budgetAskedFor = budget
  const title = text('ask_over_budget', { budget })
  raiseAsk(change, { kind: 'blocked', ref: 'budget', cause: { type: 'budget' }, title, text: text('ask_budget_text') })
}
