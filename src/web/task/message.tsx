import type { ReactNode } from 'react'
import type { MessageView } from '../../app/api.ts'
import { call } from '../data/api.ts'
import { useNames } from '../data/people.ts'
import { useAction } from '../data/use-action.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { MembersOnly } from '../ui/members-only.tsx'
import { Problem } from '../ui/notes.tsx'
import { Time } from '../ui/time.tsx'

export function Message({ taskId, message }: { taskId: string; message: MessageView }): ReactNode {
  const { sender, person, text, status, statusAt, why, can } = message
  const { run, isBusy, error } = useAction(taskId)
  const names = useNames()
  const input = { id: taskId, messageId: message.id }
  return (
    <div className={`message from-${sender}`}>
      <p className="words">{text}</p>
      <div className="message-status">
        <p className={status === 'failed' ? 'is-failed' : undefined}>
          {t.task.sender(names.ofActor(sender, person))} · {t.task.status[status]} <Time at={statusAt} />
          {why && ` · ${why}`}
        </p>
        <MembersOnly>
          {can.map((verb) => (
            <Button
              key={verb}
              isOff={isBusy}
              onClick={() => run(() => call(`POST /api/tasks/{id}/messages/{messageId}/${verb}`, input))}
            >
              {t.task[verb]}
            </Button>
          ))}
        </MembersOnly>
      </div>
      <Problem error={error} />
    </div>
  )
}
