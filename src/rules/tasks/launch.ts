import { isOpen } from '../asks/ask.ts'
import { causeGone, openTwin, putBack, raiseAsk } from '../asks/lifecycle.ts'
import { record } from '../change.ts'
import { isHeldByGoal } from '../goals/membership.ts'
import type { Guard } from '../guard/acts.ts'
import { carryWithLaunch, launchTookMessages } from '../messages/delivery.ts'
import { tellFromVigie } from '../messages/queue.ts'
import { Refusal } from '../refusal.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import { closeSession, stopStrays } from './session.ts'
import { hasProcess, isAbandoned, type Session, type Task, type TaskChange, type Workplace } from './task.ts'

function enter(change: TaskChange, phase: Session['phase']): void {
  Object.assign(change.unit.session, { phase, since: change.now })
}

function prepare(change: TaskChange): void {
  const task = change.unit
  const fresh = { pid: null, absentSince: null, lookAt: null, stopping: false, stalled: false, closing: null }
  const followsOwnExit = task.session.closing?.why.code === 'closed_exited'
  task.session = { ...fresh, followsOwnExit, phase: 'preparing', since: change.now, run: task.session.run + 1 }
  Object.assign(task, { cleanedUp: false, budgetAskedFor: null })
  task.mode.approvedInTerminal = false
  causeGone(change, 'launch', text('ended_launched_again'))
  change.effects.add('launch')
}

export function waitsOnlyForSlot(task: Task): boolean {
  return task.session.phase === 'queued' && task.waitingFor.length === 0 && !isHeldByGoal(task)
}

/** Lets a waiting task start: a slot is free, or a person said so. */
export function startTask(change: TaskChange): void {
  if (change.unit.session.phase !== 'queued') throw new Refusal('conflict', 'task_not_queued')
  change.unit.waitingFor = []
  causeGone(change, 'dependency', text('ended_started_anyway'))
  record(change, text('journal_starting'))
  prepare(change)
}

/** A session that has been seen missing need not wait out its grace before a person may resume it. */
export function canResume({ session, ending, readOnly }: Task): boolean {
  if (ending?.kind === 'abandoned') return false
  return session.phase === 'closed' || session.absentSince !== null || (readOnly && session.pid === null)
}

/** Whether its session went without a person's doing, so that resuming them all should include it. */
export function isInterrupted(task: Task): boolean {
  if (task.readOnly || task.ending || task.finish || task.session.stopping) return false
  return task.session.absentSince !== null || task.session.closing?.lost === true
}

export function resumeTask(change: TaskChange): void {
  const task = change.unit
  if (isAbandoned(task)) throw new Refusal('conflict', 'task_abandoned')
  if (task.session.phase === 'queued') throw new Refusal('conflict', 'task_not_started')
  if (task.readOnly && !canResume(task)) throw new Refusal('conflict', 'adopted_still_running')
  // A second resume finds the first one's process, and makes no other.
  if (!canResume(task)) return
  closeSession(change, { why: text('closed_missing'), lost: false })
  const wasMidTurn = task.session.closing?.midTurn ?? false
  record(change, text(task.readOnly ? 'journal_relaunched' : 'journal_resumed'))
  task.readOnly = false
  stopStrays(change)
  prepare(change)
  for (const ask of task.asks.filter(({ held }) => held === 'until_resume')) {
    if (openTwin(change, ask)) ask.held = null
    else putBack(change, ask)
  }
  const hasReasonToWake = task.messages.some(({ status, wakes }) => status === 'waiting' && wakes)
  if (wasMidTurn && !task.finish && !task.ending && !hasReasonToWake && !task.asks.some(isOpen)) {
    tellFromVigie(change, { purpose: 'nudge', body: text('tell_resumed') })
  }
}

export function isLaunching({ session }: Task, run: number): boolean {
  return session.run === run && (session.phase === 'preparing' || session.phase === 'starting')
}

export function guardConfigured({ unit, now }: TaskChange, settings: Pick<Guard, 'mode' | 'own'>): void {
  Object.assign(unit.guard, settings)
  unit.guard.since ??= now
}

export function worktreeMissing({ unit }: TaskChange): void {
  unit.workplace.state = 'removed'
}

export function workplaceReady(change: TaskChange, found: Partial<Workplace>): void {
  const { workplace } = change.unit
  const wasPlanned = workplace.state === 'planned'
  Object.assign(workplace, found, { state: 'ready', keptBecause: null })
  const { branch, base, baseCommit } = workplace
  if (wasPlanned && branch && base) {
    record(change, text('journal_worktree_made', { branch, base }), verbatim(baseCommit ?? ''))
  }
}

/**
 * Committed before the process starts, since the agent may report in before its launch is known to have worked.
 * Returns false if the launch is no longer wanted.
 */
export function processStarting(change: TaskChange, run: number, carriedMessage: string | null): boolean {
  if (!isLaunching(change.unit, run)) return false
  enter(change, 'starting')
  if (carriedMessage) carryWithLaunch(change, carriedMessage)
  change.effects.add('watch_start')
  return true
}

export function launchFailed(change: TaskChange, run: number, why: Text, output: string | null): void {
  if (!isLaunching(change.unit, run)) return
  closeSession(change, { why: text('closed_launch_failed'), lost: false })
  if (isAbandoned(change.unit)) return
  raiseAsk(change, {
    kind: 'blocked',
    ref: 'launch',
    cause: { type: 'launch' },
    title: text('ask_launch_failed', { why }),
    text: output ? verbatim(output) : why,
  })
}

export function retryLaunch(change: TaskChange): void {
  change.unit.attempt += 1
  resumeTask(change)
}

export function startStalled(change: TaskChange, title: Text, screen: string | null): void {
  if (change.unit.session.phase !== 'starting') return
  change.unit.session.stalled = true
  if (isAbandoned(change.unit)) return
  const details = screen === null ? null : verbatim(screen)
  raiseAsk(change, { kind: 'blocked', ref: 'startup', cause: { type: 'startup' }, title, text: details })
}

export function sessionReady(change: TaskChange): void {
  const task = change.unit
  if (!hasProcess(task) || task.session.phase === 'running') return
  enter(change, 'running')
  record(change, text('journal_session_started'))
  causeGone(change, 'startup', text('ended_session_started'))
  launchTookMessages(change)
}
