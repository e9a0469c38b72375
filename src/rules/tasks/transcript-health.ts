import { record } from '../change.ts'
import { text } from '../text/text.ts'
import type { TaskChange } from './task.ts'

export function transcriptRead(change: TaskChange): void {
  const task = change.unit
  if (task.transcriptProblem) record(change, text('journal_transcript_back'))
  task.transcriptProblem = null
  task.transcriptDueAt = null
}

/** Said once. A transcript does not exist before its first turn, so a missing one is given time after that. */
export function transcriptFailed(change: TaskChange, error: string, isMissing: boolean): void {
  const task = change.unit
  if (task.transcriptProblem || !task.conversation || task.session.phase !== 'running') return
  if (isMissing) {
    const isExpected = task.turn.open || task.transcriptDueAt !== null || task.readOnly
    if (!isExpected) return
    task.transcriptDueAt ??= change.now + change.policy.transcriptWithinMs
    if (task.transcriptDueAt > change.now) return
  }
  task.transcriptDueAt = null
  const path = task.conversation.transcript
  task.transcriptProblem = text(isMissing ? 'notice_transcript_missing' : 'notice_transcript_unreadable', {
    path,
    error,
  })
  record(change, task.transcriptProblem)
}
