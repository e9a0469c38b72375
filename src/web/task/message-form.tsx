import { type ReactNode, type SubmitEvent, useState } from 'react'
import type { TaskDetailView } from '../../app/api.ts'
import { call } from '../data/api.ts'
import { useAction } from '../data/use-action.ts'
import { useDraft } from '../data/use-stored.ts'
import { t } from '../text/en.ts'
import { formatTime } from '../text/format.ts'
import { Button } from '../ui/button.tsx'
import { Problem } from '../ui/notes.tsx'
import { TextBox } from '../ui/text-box.tsx'

export function MessageForm({ task: { id, can, messages } }: { task: TaskDetailView }): ReactNode {
  const [text, setText] = useDraft(`message:${id}`)
  const [sentId, setSentId] = useState<string | null>(null)
  const { run, isBusy, error } = useAction(id)
  const isOff = isBusy || !text.trim()
  const sent = messages.find((message) => message.id === sentId)
  if (!can.includes('tell') && !can.includes('request_changes')) return null

  async function submit(request: () => Promise<unknown>): Promise<void> {
    if (!isOff && (await run(request))) setText('')
  }

  function requestChanges(): void {
    void submit(() => call('POST /api/tasks/{id}/request-changes', { id, text }))
  }

  function send(event: SubmitEvent): void {
    event.preventDefault()
    if (!can.includes('tell')) requestChanges()
    else void submit(async () => setSentId((await call('POST /api/tasks/{id}/messages', { id, text })).id))
  }

  return (
    <form className="dock" onSubmit={send}>
      <Problem error={error} />
      <div className="composer is-inline">
        <TextBox
          rows={1}
          aria-label={t.task.message}
          placeholder={t.task.messagePlaceholder}
          value={text}
          readOnly={isBusy}
          onText={setText}
        />
        <div className="composer-bar">
          {can.includes('request_changes') && (
            <Button title={t.act.requestChangesHint} isOff={isOff} onClick={requestChanges}>
              {t.act.requestChanges}
            </Button>
          )}
          {can.includes('tell') && (
            <Button type="submit" tone="strong" isOff={isOff}>
              {t.task.send}
            </Button>
          )}
        </div>
      </div>
      <p className="dock-foot" role="status">
        {sent &&
          t.task.lastMessage(
            [`${t.task.status[sent.status]} ${formatTime(sent.statusAt)}`, sent.why].filter(Boolean).join(' · '),
          )}
      </p>
    </form>
  )
}
