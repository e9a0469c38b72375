import type { TaskChange } from '../tasks/task.ts'
import { hasFailedTooOften, stopForPerson } from './attempts.ts'
import { failedAttempts, type GoalTask } from './membership.ts'

// The same work under a new key must not get fresh attempts, and the manager cannot be relied on to say which task
// replaces which. So a removed task's failures pass to whatever it has enqueued since the first of them, and to
// whatever it enqueues until some task is done.

/** What a task that the manager enqueues now starts with. */
export function failuresToInherit(tasks: GoalTask[]): number {
  const doneAt = Math.max(0, ...tasks.map(({ ending }) => (ending?.kind === 'done' ? ending.at : 0)))
  const givenUp = tasks.filter(({ goal, ending }) => goal.removed && ending?.kind === 'abandoned' && ending.at > doneAt)
  return Math.max(0, ...givenUp.map(({ goal }) => failedAttempts(goal)))
}

/** The tasks, already there, that may have been enqueued in its place. Only the manager's have a key. */
export function heirsOf({ id, ending, goal: { failedAt = Infinity } }: GoalTask, tasks: GoalTask[]): GoalTask[] {
  if (ending?.kind === 'done') return []
  return tasks.filter((task) => task.id !== id && task.goal.key !== null && !task.ending && task.createdAt >= failedAt)
}

export function inheritFailures(change: TaskChange, removed: GoalTask): void {
  const { goal } = change.unit
  if (!goal || hasFailedTooOften(change)) return
  goal.inherited = Math.max(goal.inherited ?? 0, failedAttempts(removed.goal))
  if (goal.stop && goal.stop.cause !== 'person' && hasFailedTooOften(change)) stopForPerson(change, goal, goal.stop)
}
