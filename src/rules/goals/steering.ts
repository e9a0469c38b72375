import { closeByFact, openAsks } from '../asks/lifecycle.ts'
import { record } from '../change.ts'
import { queueMessage } from '../messages/queue.ts'
import { Refusal } from '../refusal.ts'
import { stopWaitingFor } from '../tasks/dependencies.ts'
import { endTask } from '../tasks/ending.ts'
import { stopSession } from '../tasks/session.ts'
import type { Task, TaskChange } from '../tasks/task.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import { hasFailedTooOften, nextAttempt } from './attempts.ts'
import { type Goal, holdOf } from './goal.ts'
import { failedAttempts, type Membership } from './membership.ts'

function dropTask(change: TaskChange, why: Text): void {
  if (!change.unit.ending) endTask(change, { kind: 'abandoned', at: change.now, why })
  if (change.unit.ending?.kind === 'abandoned' && change.unit.session.phase !== 'closed') stopSession(change)
}

/** Applied to each of a goal's tasks when the goal is paused, resumed, ended, or passes its budget. */
export function goalChanged(change: TaskChange, goal: Goal): void {
  const { goal: membership, revisit } = change.unit
  if (!membership) return
  membership.hold = holdOf(goal)
  if (goal.execution === 'aborted' && goal.ending && !revisit) dropTask(change, goal.ending.why)
}

export function releaseTask(change: TaskChange): void {
  const { goal } = change.unit
  if (!goal || goal.released) return
  goal.released = true
  record(change, text('journal_released'))
}

function requireNotLeftToPerson(change: TaskChange, goal: Membership): void {
  const { stop } = goal
  if (stop?.cause === 'person') throw new Refusal('forbidden', 'goal_stopped_by_person')
  if (stop && hasFailedTooOften(change))
    throw new Refusal('forbidden', 'goal_attempts_spent', { count: failedAttempts(goal) })
}

/**
 * The manager names the attempt that it read of. Returns false if the next one has already been asked for, which is
 * what a turn that runs again finds.
 */
export function restartTask(
  change: TaskChange,
  attempt: number,
  restart: NonNullable<Membership['restart']>,
  { autoRun }: Pick<Goal, 'autoRun'>,
): boolean {
  const task = change.unit
  const { goal } = task
  if (attempt < task.attempt) return false
  if (!goal?.stop) throw new Refusal('conflict', 'goal_task_not_stopped', { id: task.id })
  if (attempt !== task.attempt) throw new Refusal('conflict', 'goal_other_attempt', { attempt: task.attempt })
  requireNotLeftToPerson(change, goal)
  goal.released = autoRun
  nextAttempt(change, goal, restart)
  return true
}

export function removeTask(change: TaskChange, reason: string): void {
  const task = change.unit
  const { goal } = task
  if (!goal) return
  if (!task.ending && (task.finish || task.accepted)) throw new Refusal('conflict', 'goal_remove_finished')
  if (!task.ending && task.session.phase !== 'queued' && !goal.stop)
    throw new Refusal('conflict', 'goal_remove_running')
  // Otherwise it could close their ask, and enqueue the same work with fresh attempts.
  requireNotLeftToPerson(change, goal)
  goal.removed = true
  record(change, text('journal_removed_from_goal'), verbatim(reason))
  dropTask(change, text('why_removed_from_goal', { reason }))
}

/** Applied to a waiting task, one of whose dependencies is taken over by others. */
export function replaceDependency(change: TaskChange, id: string, others: Task[]): void {
  const task = change.unit
  const added = others.filter((other) => !task.dependsOn.includes(other.id))
  task.dependsOn = [...task.dependsOn.filter((known) => known !== id), ...added.map((other) => other.id)]
  stopWaitingFor(change, id)
  for (const { id: awaited, title, ending } of added) if (!ending) task.waitingFor.push({ id: awaited, title })
  const asks = openAsks(change, 'dependency').filter(({ ref }) => ref === `dependency:${id}`)
  const why = text('journal_dependency_replaced', { id, others: others.map((other) => other.id).join(', ') || '-' })
  closeByFact(change, asks, { rule: 'cause_gone', fact: String(change.now), why })
  record(change, why)
}

/** Like a nudge, it is withdrawn if a person steps in before it has left. */
export function tellTask(change: TaskChange, words: Text): void {
  const { session, finish, ending, goal, id } = change.unit
  if (session.phase === 'queued' || session.phase === 'closed' || finish || ending || goal?.stop)
    throw new Refusal('conflict', 'goal_task_not_running', { id })
  queueMessage(change, { purpose: 'nudge', body: words })
}
