import type { ReactNode } from 'react'
import { Link } from 'wouter'
import type { Api, TaskDetailView } from '../../app/api.ts'
import { taskPath } from '../data/api.ts'
import { formatTime } from '../text/format.ts'
import { t } from '../text/words.ts'

export type Sent = { amendment: number } | { message: Api['POST /api/tasks/{id}/messages']['output'] }

/** What has become of the words that were last sent from the message box. */
export function Receipt({ sent, task }: { sent: Sent; task: TaskDetailView }): ReactNode {
  if ('amendment' in sent) {
    const found = task.amendments.find(({ number }) => number === sent.amendment)
    return (
      found &&
      t.amendments.last({
        number: found.number,
        status: `${t.amendments.status[found.status]} ${formatTime(found.statusAt)}`,
      })
    )
  }
  if (sent.message.askId) {
    return (
      <>
        {t.task.passedOn}{' '}
        <Link className="link" href={taskPath(sent.message.taskId)}>
          {sent.message.taskTitle}
        </Link>
      </>
    )
  }
  const { status, statusAt, why } = task.messages.find(({ id }) => id === sent.message.id) ?? sent.message
  return t.task.lastMessage([`${t.task.status[status]} ${formatTime(statusAt)}`, why].filter(Boolean).join(' · '))
}
