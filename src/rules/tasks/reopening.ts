import { isOpen } from '../asks/ask.ts'
import { causeGone } from '../asks/lifecycle.ts'
import { record } from '../change.ts'
import type { Policy } from '../policy.ts'
import { type Text, text } from '../text/text.ts'
import { activeAt, type Task, type TaskChange } from './task.ts'

export function wasDone(task: Task): boolean {
  return task.ending?.kind === 'done' || task.revisit !== null
}

/** The result no longer stands: the agent has to finish again. */
export function reopenTask(change: TaskChange, why: Text): void {
  const cleared = { ending: null, revisit: null, accepted: null, finish: null, certificate: null }
  Object.assign(change.unit, cleared, { certifying: false, refusals: 0 })
  record(change, text('journal_reopened'), why)
  causeGone(change, 'review', why)
}

/** A person's message reopens a done task, lightly: it may be no more than a question about the work. */
export function personSpoke(change: TaskChange, at: number): void {
  const task = change.unit
  task.resumedAtReset = false
  task.attendedAt = Math.max(task.attendedAt, Math.min(at, change.now))
  if (task.revisit) Object.assign(task.revisit, { spokeAt: Math.max(task.revisit.spokeAt, at), withdrawn: false })
  if (task.ending?.kind !== 'done' || at < task.ending.at) return
  task.revisit = { ending: task.ending, spokeAt: at, withdrawn: false }
  task.ending = null
  record(change, text('journal_reopened'), text('reopened_by_message'))
}

export function backToDoneAt(task: Task, policy: Policy): number | null {
  const { revisit, session } = task
  if (!revisit || task.turn.open || task.asks.some(isOpen)) return null
  if (task.messages.some(({ status, wakes }) => status === 'waiting' && wakes)) return null
  const silentAt = revisit.spokeAt + policy.backToDoneAfterMs
  if (session.phase === 'closed') return silentAt
  if (!revisit.withdrawn && activeAt(task) <= revisit.spokeAt) return null
  // An agent with no turns has replied only once it is quiet.
  return task.traits.transcript ? silentAt : Math.max(silentAt, activeAt(task) + policy.idleAfterMs)
}
