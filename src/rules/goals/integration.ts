import { keepCheckpoint } from '../amendments/checkpoints.ts'
import { record } from '../change.ts'
import { withdrawPointless } from '../messages/queue.ts'
import { shortHash } from '../prs/pr.ts'
import { acceptResult } from '../tasks/ending.ts'
import type { Task, TaskChange } from '../tasks/task.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import { attemptStopped } from './attempts.ts'
import type { GoalTask } from './membership.ts'

/** Certified commits wait for their integration. With none, the certificate alone accepts. */
export function handToGoal(change: TaskChange, task: GoalTask): void {
  if (task.certificate?.commits.length) task.goal.integrating = true
  else acceptResult(change, text('why_nothing_to_integrate'))
}

/** Only a result that stands is worth integrating. */
export function followIntegration({ unit: task }: TaskChange): void {
  const stands = (task.certificate?.verified || task.accepted) && !task.ending
  if (task.goal && !stands) task.goal.integrating = false
}

/** Whether that commit is still the one to integrate. A person's acceptance covers whatever the branch holds. */
export function awaitsIntegration(task: Task, commit: string | null): boolean {
  return task.goal?.integrating === true && (!task.certificate?.verified || task.certificate.commit === commit)
}

/** `commit` is null for an accepted task that has none. */
export function taskIntegrated(change: TaskChange, commit: string | null): void {
  const task = change.unit
  if (!task.goal) return
  task.goal.integrated = commit ?? task.goal.integrated
  if (commit) record(change, text('journal_integrated', { commit: shortHash(commit) }), verbatim(commit))
  if (!awaitsIntegration(task, commit)) return
  task.goal.integrating = false
  const code = task.certificate?.verified ? 'why_integrated' : 'why_integrated_unverified'
  acceptResult(change, commit ? text(code, { commit: shortHash(commit) }) : text('why_accepted_as_is'))
}

/** The agent is not woken: what happens next is for the manager, or a person, to say. */
export function integrationFailed(change: TaskChange, commit: string, why: Text): void {
  const task = change.unit
  if (!task.goal || !awaitsIntegration(task, commit)) return
  Object.assign(task, { certificate: null, accepted: null, finish: null })
  task.goal.integrating = false
  // A session that ended after its finish is no second failure.
  if (task.session.phase === 'closed') task.goal.counted = `session:${task.session.run}`
  withdrawPointless(change, text('withdrawn_certificate_void'), ({ purpose }) => purpose === 'verdict')
  record(change, text('journal_voided'), why)
  keepCheckpoint(change, text('ask_not_integrated'))
  attemptStopped(change, task.goal, { cause: 'integration', why })
}
