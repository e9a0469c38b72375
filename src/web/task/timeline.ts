import type { JournalEntryView, MessageView, TaskDetailView } from '../../app/api.ts'

export type Moment = { key: string; at: string } & (
  | { type: 'entry'; entry: JournalEntryView }
  | { type: 'message'; message: MessageView }
  | { type: 'files'; names: string[] }
)

/** The journal's entries that tell the task's story. Messages, amendments and deliveries are told from the task itself. */
const TELLING = new Set(
  `created adopted absorbed dependency_met session_closed resumed relaunched resumed_at_reset typed plan_approved
  plan_approved_in_terminal milestone finished certified refused voided done abandoned reopened control_taken
  control_given pr_opened pr_merged pr_closed worktree_kept ask_opened ask_answered ask_closed ask_reopened
  report_dropped amendment_applied amendment_superseded subtask_added subtask_recorded subtask_open subtask_finished
  subtask_abandoned pr_linked hosted_pr_opened pr_enqueued feedback_sent feedback_sent_one trusted act_allowed
  control_handed_back join_undone`
    .split(/\s+/)
    .map((name) => `journal_${name}`),
)

/** Oldest first, with deliveries that follow one another as one moment. */
export function timeline(
  { messages, files }: Pick<TaskDetailView, 'messages' | 'files'>,
  journal: JournalEntryView[],
): Moment[] {
  const entries = journal.filter(({ code }) => TELLING.has(code) || code.startsWith('journal_manager_')).toReversed()
  const moments: Moment[] = [
    ...entries.map((entry): Moment => ({ type: 'entry', key: `entry:${entry.number}`, at: entry.at, entry })),
    ...messages.map((message): Moment => ({ type: 'message', key: message.id, at: message.createdAt, message })),
    ...files.map(({ name, sha256, at }): Moment => ({ type: 'files', key: name + sha256, at, names: [name] })),
  ]
  const grouped: Moment[] = []
  for (const moment of moments.sort((one, other) => Date.parse(one.at) - Date.parse(other.at))) {
    const last = grouped.at(-1)
    if (moment.type === 'files' && last?.type === 'files') {
      last.names.push(...moment.names)
      last.at = moment.at
    } else grouped.push(moment)
  }
  return grouped
}
