import type { Ask } from '../asks/ask.ts'
import { openAsks, raiseAsk } from '../asks/lifecycle.ts'
import { whyHandsOff } from '../following/limits.ts'
import type { Task, TaskChange } from '../tasks/task.ts'
import { text } from '../text/text.ts'

const FAILURES: Ask['cause']['type'][] = ['launch', 'api_failure', 'refusals']

/** Until when a failed attempt is left to the goal's manager, with no word to a person; null if it is not. */
export function leftToManagerUntil({ goal }: Task): number | null {
  return goal?.stop?.managerUntil ?? null
}

export function noticeHeldUntil(task: Task, { cause }: Ask): number | null {
  return FAILURES.includes(cause.type) ? leftToManagerUntil(task) : null
}

/** At once if the manager cannot act on the task. */
export function handOverAt({ unit: task, now, policy }: TaskChange): number | null {
  const until = leftToManagerUntil(task)
  if (until === null) return null
  return policy.manager === 'on' && task.goal?.hold === null && !whyHandsOff(task, now, policy) ? until : 0
}

/** The failure's own ask is announced now. One that has none gets one. */
export function handOverToPerson(change: TaskChange): void {
  const { goal, session } = change.unit
  if (!goal?.stop) return
  const { cause, attempt, why } = goal.stop
  goal.stop.managerUntil = null
  if (session.closing?.lost || openAsks(change, ...FAILURES).length > 0) return
  const title = cause === 'integration' ? text('ask_not_integrated') : text('journal_attempt_failed', { attempt })
  raiseAsk(change, { kind: 'blocked', ref: 'attempts', cause: { type: 'attempts' }, title, text: why })
}
