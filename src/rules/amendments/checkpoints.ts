import type { Task, TaskChange } from '../tasks/task.ts'
import { type Text, text } from '../text/text.ts'
import { amendmentWords, standingAmendments } from './amendments.ts'

/** Where an attempt last stopped. */
export interface Checkpoint {
  attempt: number
  at: number
  why: Text
  step: string | null
  /** Null until the branch has been read, or when there is none. */
  commit: string | null
  amendments: number[]
}

export function keepCheckpoint(change: TaskChange, why: Text): void {
  const task = change.unit
  if (task.readOnly || task.workplace.state !== 'ready') return
  const step = task.steps.find(({ status }) => status !== 'done')?.text ?? task.milestone?.text ?? null
  const amendments = task.amendments
    .filter(({ status }) => status === 'claimed' || status === 'applied')
    .map(({ number }) => number)
  const earlier = task.checkpoints.filter(({ attempt }) => attempt !== task.attempt)
  task.checkpoints = [...earlier, { attempt: task.attempt, at: change.now, why, step, commit: null, amendments }]
  change.effects.add('checkpoint')
}

export function checkpointCommitRead({ unit }: TaskChange, commit: string): void {
  for (const checkpoint of unit.checkpoints) checkpoint.commit ??= commit
}

/** What a session that starts now must know beyond its prompt. Amendments still on their way arrive by themselves. */
export function startingPoint(task: Task): Text[] {
  const last = task.checkpoints.at(-1)
  const where = { step: last?.step ?? '-', commit: last?.commit ?? '-' }
  const applied = standingAmendments(task).filter(({ status }) => status === 'applied')
  return [...(last?.step || last?.commit ? [text('tell_checkpoint', where)] : []), ...applied.map(amendmentWords)]
}
