import { keepCheckpoint } from '../amendments/checkpoints.ts'
import { releaseCalls } from '../amendments/holding.ts'
import type { Ask } from '../asks/ask.ts'
import { abandonDialogs } from '../asks/dialog-endings.ts'
import { closeByFact, openAsks } from '../asks/lifecycle.ts'
import { record } from '../change.ts'
import { recallSends } from '../messages/delivery.ts'
import { Refusal } from '../refusal.ts'
import { type Text, text } from '../text/text.ts'
import { hasProcess, type TaskChange } from './task.ts'

interface Closing {
  why: Text
  /** It stopped without a person's doing. */
  lost: boolean
  evidence?: Text | null
}

function needsLiveAgent({ cause }: Ask): boolean {
  return ['agent', 'dialog', 'startup', 'api_failure', 'budget', 'refusals', 'control'].includes(cause.type)
}

/** Also for an ask that waited in the spool until its session had closed. */
export function closeWithSession(change: TaskChange, asks: Ask[]): void {
  const { session } = change.unit
  if (session.phase !== 'closed') return
  const closed = closeByFact(change, asks, {
    rule: 'session_closed',
    fact: String(session.run),
    why: text('ended_session_closed'),
    evidence: session.closing?.why,
  })
  for (const ask of closed) {
    if (ask.kind === 'question' || ask.cause.type === 'agent') ask.held = 'until_resume'
  }
}

export function closeSession(change: TaskChange, { why: seenWhy, lost, evidence = null }: Closing): void {
  const task = change.unit
  const { session } = task
  if (session.phase === 'closed') return
  const why = session.stopping ? text('closed_stopped') : seenWhy
  const isLoss = lost && !session.stopping && !task.readOnly && !task.finish && !task.ending
  const closing = { why, lost: isLoss, midTurn: task.turn.open }
  Object.assign(session, { phase: 'closed', since: change.now, pid: null, absentSince: null, lookAt: null, closing })
  Object.assign(task, { background: [], sideFiles: [], apiFailure: null, transcriptDueAt: null })
  // Marked as pushed, so that the last lines of the dead process cannot reopen the turn.
  task.turn = { open: false, changedAt: task.turn.changedAt, pushedAt: change.now }
  record(change, text('journal_session_closed', { why }), evidence)
  abandonDialogs(change)
  releaseCalls(change)
  if (!task.ending && !task.finish) keepCheckpoint(change, why)
  closeWithSession(change, openAsks(change).filter(needsLiveAgent))
  recallSends(change)
  change.effects.add('read_branch')
}

export function sessionPresent(change: TaskChange, pid: number | null): void {
  if (hasProcess(change.unit)) Object.assign(change.unit.session, { pid, absentSince: null, lookAt: null })
}

/** Only a second look closes it, never the clock alone: a laptop that wakes up has lost no session. */
export function sessionAbsent(change: TaskChange): void {
  const { session } = change.unit
  if (!hasProcess(change.unit)) return
  session.absentSince ??= change.now
  session.lookAt = session.absentSince + change.policy.closedAfterMs
  if (session.stopping || session.lookAt <= change.now) {
    closeSession(change, { why: text('closed_missing'), lost: true })
  }
}

export function stopStrays(change: TaskChange): void {
  for (const stray of change.unit.strays ?? []) {
    stray.stopping = true
    change.effects.add('stop')
  }
}

export function strayGone({ unit }: TaskChange, id: string): void {
  unit.strays = (unit.strays ?? []).filter((stray) => stray.id !== id)
}

export function stopSession(change: TaskChange): void {
  const task = change.unit
  if (task.readOnly) throw new Refusal('conflict', 'adopted_read_only')
  if (task.session.phase === 'queued') throw new Refusal('conflict', 'task_not_started')
  stopStrays(change)
  if (task.session.phase === 'closed' || task.session.stopping) return
  task.session.stopping = true
  record(change, text('journal_stopping'))
  if (task.session.phase === 'preparing') closeSession(change, { why: text('closed_stopped'), lost: false })
  change.effects.add('stop')
}
