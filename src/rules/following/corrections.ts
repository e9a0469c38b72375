import { record } from '../change.ts'
import { shortHash } from '../prs/pr.ts'
import { Refusal } from '../refusal.ts'
import { acceptResult, requireNotEnded } from '../tasks/ending.ts'
import { hasOpenSubtask } from '../tasks/subtasks.ts'
import type { TaskChange } from '../tasks/task.ts'
import { text } from '../text/text.ts'

/** An agent whose work was merged before it said that it had finished. `branch` is as the server has just read it. */
export function correctToMerged(
  change: TaskChange,
  branch: { head: string; merged: boolean; dirty: string[] } | null,
): void {
  const task = change.unit
  requireNotEnded(change)
  if (!branch?.merged) throw new Refusal('conflict', 'correction_not_merged')
  const isUnderWay = task.turn.open || task.certifying || task.steps.some(({ status }) => status !== 'done')
  if (isUnderWay || branch.dirty.length > 0 || hasOpenSubtask(task) || task.parent || task.revisit || task.accepted)
    throw new Refusal('conflict', 'correction_work_left')
  const fact = text('evidence_branch_merged', { head: shortHash(branch.head), base: task.workplace.base ?? '' })
  record(change, text('journal_manager_corrected'), fact)
  task.head = branch.head
  acceptResult(change, text('why_merged_unfinished'))
}
