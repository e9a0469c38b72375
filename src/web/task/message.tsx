import type { ReactNode } from 'react'
import type { MessageView } from '../../app/api.ts'
import { call } from '../data/api.ts'
import { useAction } from '../data/use-action.ts'
import { t } from '../text/en.ts'
import { Button } from '../ui/button.tsx'
import { Problem } from '../ui/notes.tsx'
import { Time } from '../ui/time.tsx'

export function Message({ taskId, message }: { taskId: string; message: MessageView }): ReactNode {
  const { sender, text, status, statusAt, why, can } = message
  const { run, isBusy, error } = useAction(taskId)
  const input = { id: taskId, messageId: message.id }
  return (
    <div className={`message from-${sender}`}>
      <p className="words">{text}</p>
      <div className="message-status">
        <p className={status === 'failed' ? 'is-failed' : undefined}>
          {t.task.sender(t.actor[sender])} · {t.task.status[status]} <Time at={statusAt} />
          {why && ` · ${why}`}
        </p>
        {can.map((verb) => (
          <Button
            key={verb}
            isOff={isBusy}
            onClick={() => run(() => call(`POST /api/tasks/{id}/messages/{messageId}/${verb}`, input))}
          >
            {t.task[verb]}
          </Button>
        ))}
      </div>
      <Problem error={error} />
    </div>
  )
}
