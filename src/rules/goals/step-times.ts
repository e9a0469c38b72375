import type { TaskChange } from '../tasks/task.ts'
import type { GoalTask, TimedStep } from './membership.ts'

const STEPS_TIMED = 100

/** Times the steps that the agent declares, for the patrol. One that becomes current again counts once more. */
export function timeSteps({ unit: task, now }: TaskChange): void {
  const { goal } = task
  if (!goal) return
  if (task.session.phase === 'queued') goal.startedAt = null
  else if (task.session.phase !== 'closed') goal.startedAt ??= now
  const declared = task.steps.slice(0, STEPS_TIMED)
  goal.steps = declared.map(({ text, status }): TimedStep => {
    const known = goal.steps.find((step) => step.text === text) ?? { text, since: null, times: 0, finishedAt: null }
    if (status === 'done') return { ...known, since: null, finishedAt: known.finishedAt ?? now }
    if (status === 'pending') return { ...known, since: null, finishedAt: null }
    return known.since === null ? { text, since: now, times: known.times + 1, finishedAt: null } : known
  })
}

export function currentStep({ goal }: GoalTask): TimedStep | null {
  return goal.steps.find(({ since }) => since !== null) ?? null
}

/** With no current step, the last thing known to have moved it on stands for one. */
export function stepSince(task: GoalTask): number {
  const marks = [task.goal.startedAt, task.session.since, task.milestone?.at, task.finish?.at]
  const finished = task.goal.steps.map(({ finishedAt }) => finishedAt)
  return currentStep(task)?.since ?? Math.max(...[...marks, ...finished].map((at) => at ?? 0))
}
