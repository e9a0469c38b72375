import { who } from '../actor.ts'
import { record } from '../change.ts'
import { goesToGoal } from '../goals/membership.ts'
import type { Message } from '../messages/message.ts'
import { queueMessage, withdrawPointless } from '../messages/queue.ts'
import { draftPrs, readyPrs } from '../prs/prs.ts'
import { Refusal } from '../refusal.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import { acceptResult, requireNotEnded } from './ending.ts'
import { personSpoke, reopenTask } from './reopening.ts'
import { isAbandoned, type TaskChange } from './task.ts'

/** A person's words, on their way to the agent. */
export function tellAgent(change: TaskChange, body: Text, askId: string | null = null): Message {
  if (change.unit.readOnly) throw new Refusal('conflict', 'adopted_read_only')
  if (isAbandoned(change.unit)) throw new Refusal('conflict', 'task_abandoned')
  personSpoke(change, change.now)
  withdrawPointless(change, text('withdrawn_person_stepped_in'), ({ purpose }) => purpose === 'nudge')
  return queueMessage(change, { purpose: askId ? 'answer' : 'words', body, askId })
}

export function requestChanges(change: TaskChange, words: string): void {
  const task = change.unit
  if (!task.finish && !task.accepted && !task.ending) throw new Refusal('conflict', 'task_not_finished')
  if (task.prs.some(({ merging }) => merging)) throw new Refusal('conflict', 'merge_under_way')
  tellAgent(change, text('tell_changes_requested', { words: verbatim(words) }))
  withdrawPointless(change, text('withdrawn_person_stepped_in'), ({ purpose }) => purpose === 'verdict')
  reopenTask(change, text('reopened_changes_requested', { who: who(change.actor) }))
  draftPrs(change)
}

export function acceptTask(change: TaskChange): void {
  if (change.unit.ending?.kind === 'done') return
  requireNotEnded(change)
  Object.assign(change.unit, { revisit: null, publishing: false })
  // The branch is not watched without a certificate, so its last known head may be far behind.
  if (!change.unit.certificate?.verified) change.unit.head = null
  record(change, text('journal_accepted'))
  acceptResult(
    change,
    text(change.unit.certificate?.verified ? 'why_accepted' : 'why_accepted_unverified', { who: who(change.actor) }),
  )
  readyPrs(change)
  if (goesToGoal(change.unit)) change.unit.goal.integrating = true
}
