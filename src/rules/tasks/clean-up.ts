import { record } from '../change.ts'
import { withdrawPointless } from '../messages/queue.ts'
import type { Policy } from '../policy.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import { stopSession } from './session.ts'
import { hasProcess, hasStrays, type Task, type TaskChange } from './task.ts'

export function cleanUpDueAt(task: Task, policy: Policy): number | null {
  if (!task.ending || task.cleanedUp || task.readOnly) return null
  // Only a person stops an abandoned task's session.
  if (task.ending.kind === 'abandoned' && (hasProcess(task) || hasStrays(task))) return null
  if ((hasProcess(task) && task.session.stopping) || task.strays?.some(({ stopping }) => stopping)) return null
  // A session resumed after the end has its own day.
  const resumedAt = task.session.phase === 'closed' ? 0 : task.session.since
  return Math.max(task.ending.at, resumedAt) + policy.cleanUpAfterMs
}

export function cleanUp(change: TaskChange): void {
  if (change.unit.session.phase !== 'closed' || hasStrays(change.unit)) {
    stopSession(change)
    return
  }
  change.unit.cleanedUp = true
  withdrawPointless(change, text('ended_session_closed'), () => true)
  change.effects.add('clean_up')
}

export function worktreeRemoved(change: TaskChange): void {
  Object.assign(change.unit.workplace, { state: 'removed', keptBecause: null })
  record(change, text('journal_worktree_removed'))
}

export function worktreeKept(change: TaskChange, why: Text): void {
  change.unit.workplace.keptBecause = why
  record(change, text('journal_worktree_kept'), why)
}

/** `whyKept` is null if it was removed. */
export function earlierWorktreeSeen(change: TaskChange, path: string, whyKept: Text | null): void {
  const { workplace } = change.unit
  if (whyKept)
    return record(change, text('journal_worktree_kept'), text('paragraphs', { first: path, second: whyKept }))
  workplace.earlier = (workplace.earlier ?? []).filter((earlier) => earlier.path !== path)
  record(change, text('journal_worktree_removed'), verbatim(path))
}
