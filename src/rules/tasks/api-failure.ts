import { keepCheckpoint } from '../amendments/checkpoints.ts'
import { causeGone, raiseAsk } from '../asks/lifecycle.ts'
import { record } from '../change.ts'
import type { AgentFact } from '../facts.ts'
import { tellFromVigie, withdrawPointless } from '../messages/queue.ts'
import type { Policy } from '../policy.ts'
import { headline, text, verbatim } from '../text/text.ts'
import type { Task, TaskChange } from './task.ts'

export function apiFailed(change: TaskChange, failure: Extract<AgentFact, { type: 'api_failure' }>): void {
  const task = change.unit
  if (task.session.phase === 'closed' || task.ending) return
  const { at, message, resetsAt } = failure
  const mayResume = !task.resumedAtReset && !task.readOnly
  task.apiFailure = { at, resumeAt: mayResume ? resetsAt : null }
  keepCheckpoint(change, verbatim(headline(message)))
  const params = { message: headline(message), resetsAt: resetsAt ?? 0 }
  raiseAsk(change, {
    kind: 'blocked',
    ref: 'api',
    cause: { type: 'api_failure' },
    title: text(resetsAt === null ? 'ask_api_failed' : 'ask_usage_limit', params),
    text: verbatim(message),
  })
}

/** A turn that began after the failure shows that its cause is gone; if it is not, the ask comes back. */
export function apiRecovered(change: TaskChange, at: number): void {
  const task = change.unit
  if (!task.apiFailure || at <= task.apiFailure.at) return
  task.apiFailure = null
  causeGone(change, 'api_failure', text('ended_agent_working'))
  withdrawPointless(change, text('withdrawn_agent_working'), ({ purpose }) => purpose === 'nudge')
}

export function tryAgainAfterFailure(change: TaskChange): void {
  if (change.unit.apiFailure) change.unit.apiFailure.resumeAt = null
  change.unit.attempt += 1
  tellFromVigie(change, { purpose: 'nudge', body: text('tell_try_again') })
}

export function resumeAtResetDueAt({ apiFailure, session }: Task, policy: Policy): number | null {
  return policy.resumeAtReset && !session.stopping ? (apiFailure?.resumeAt ?? null) : null
}

export function resumeAtReset(change: TaskChange): void {
  change.unit.resumedAtReset = true
  record(change, text('journal_resumed_at_reset'))
  tryAgainAfterFailure(change)
}
