import { announce, record } from '../change.ts'
import { tellFromVigie } from '../messages/queue.ts'
import { noticeKindOf } from '../notices/notice.ts'
import type { TaskChange } from '../tasks/task.ts'
import { text, verbatim } from '../text/text.ts'
import type { Ask } from './ask.ts'
import { closeByFact } from './lifecycle.ts'

export function remind(change: TaskChange, ask: Ask): void {
  const { id, title, dueAt } = ask
  ask.remindAt = null
  if (dueAt === null || dueAt <= change.now || ask.joinedTo) {
    record(change, text('journal_reminder_superseded', { title }))
    return
  }
  const heading = text('notice_reminder', { title, dueAt })
  announce(change, { kind: noticeKindOf(ask), heading, body: ask.text, askId: id, isReminder: true })
}

/** It closes with no answer: the default is the agent's own, and nobody has approved it. */
export function expire(change: TaskChange, ask: Ask): void {
  const dueAt = ask.dueAt ?? change.now
  const why = text('ended_expired', { dueAt })
  if (closeByFact(change, [ask], { rule: 'expired', fact: String(dueAt), why }).length === 0) {
    ask.dueAt = null
    return
  }
  const question = (ask.original ?? ask).title
  const fallback = ask.kind === 'question' ? ask.default : null
  const body =
    fallback === null
      ? text('tell_expired', { question })
      : text('tell_expired_default', { question, fallback: verbatim(fallback) })
  tellFromVigie(change, { purpose: 'notice', body, askId: ask.id })
}
