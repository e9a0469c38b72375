import type { Task } from '../tasks/task.ts'
import type { Text } from '../text/text.ts'
import type { Goal, Hold } from './goal.ts'
import { holdOf } from './goal.ts'

export const STOP_CAUSES = ['launch', 'session', 'api_failure', 'refused', 'integration', 'person'] as const

/** Why an attempt went no further. Every cause but a person's counts as a failure. */
export interface Stop {
  cause: (typeof STOP_CAUSES)[number]
  attempt: number
  at: number
  why: Text
  /** Until then no person is told of it, since the manager may mend it. */
  managerUntil: number | null
}

export interface TimedStep {
  text: string
  /** Since when it is the current step; null for any other. */
  since: number | null
  times: number
  finishedAt: number | null
}

/** A task's place in its goal. */
export interface Membership {
  id: string
  /** The name that the manager gave it, which no other task of the goal has. */
  key: string | null
  hold: Hold | null
  /** False while it waits for a person to run the goal's tasks. */
  released: boolean
  /** The goal no longer counts it. */
  removed: boolean
  startedAt: number | null
  steps: TimedStep[]
  stop: Stop | null
  /** Names the last stop that was counted, so that one which lingers is not counted again. */
  counted: string | null
  failures: number
  /** When the first of those came. */
  failedAt?: number
  /** The failures of the removed tasks whose work it may be doing. */
  inherited?: number
  /** It goes back in the queue once its session has closed: with its conversation, or without, or with a new branch. */
  restart: { prompt: string | null; note: Text | null; afresh: boolean } | null
  /** Its result waits to be integrated. */
  integrating: boolean
  /** Its last commit that reached the goal's branch. */
  integrated: string | null
}

export type GoalTask = Task & { goal: Membership }

export function joinGoal(goal: Goal, key: string | null, released: boolean): Membership {
  return {
    id: goal.id,
    key,
    hold: holdOf(goal),
    released,
    removed: false,
    startedAt: null,
    steps: [],
    stop: null,
    counted: null,
    failures: 0,
    restart: null,
    integrating: false,
    integrated: null,
  }
}

/** All that count toward stopping it. */
export function failedAttempts({ failures, inherited = 0 }: Membership): number {
  return failures + inherited
}

/** A subtask belongs to its parent's goal too, but is judged and merged with its parent. */
export function isGoalTask(task: Task): task is GoalTask {
  return task.goal !== null && task.parent === null
}

export function isHeldByGoal({ goal }: Task): boolean {
  return goal !== null && (!goal.released || goal.hold === 'paused' || goal.hold === 'budget')
}

/** Once its goal has ended, a reopened task has nowhere to go but review. */
export function goesToGoal(task: Task): task is GoalTask {
  return isGoalTask(task) && task.goal.hold !== 'ended' && !task.goal.removed
}

export function isRunning({ goal, ending, session, finish, status }: GoalTask): boolean {
  const isAtWork = session.phase !== 'queued' && (session.phase !== 'closed' || finish !== null || goal.integrating)
  return !ending && !goal.stop && isAtWork && status.label !== 'needs_you'
}
