import { type ReactNode, type SubmitEvent, useState } from 'react'
import type { TaskDetailView } from '../../app/api.ts'
import { call, codeOf } from '../data/api.ts'
import { useAction } from '../data/use-action.ts'
import { useDraft } from '../data/use-stored.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Note, Problem } from '../ui/notes.tsx'
import { TextBox } from '../ui/text-box.tsx'
import { Receipt, type Sent } from './receipt.tsx'

const QUOTED_CHARACTERS = 120

function opening(text: string): string {
  const characters = [...text.replace(/\s+/g, ' ')]
  return characters.slice(0, QUOTED_CHARACTERS).join('') + (characters.length > QUOTED_CHARACTERS ? '…' : '')
}

/** The server's own sentence for these speaks of the command line. */
function whyNotPassedOn(error: Error | null): string | null {
  const code = codeOf(error)
  return code === 'reply_several_wait' || code === 'reply_is_no_approval' ? t.task.notPassedOn[code] : null
}

export function MessageForm({ task }: { task: TaskDetailView }): ReactNode {
  const { id, can, amendments } = task
  const [text, setText] = useDraft(`message:${id}`)
  const [sent, setSent] = useState<Sent | null>(null)
  const { run, isBusy, error } = useAction(id)
  const hasText = text.trim() !== ''
  const isOff = isBusy || !hasText
  const pending = can.includes('amend') ? amendments.filter(({ status }) => status === 'pending') : []
  const isTooLateToAmend = !can.includes('amend') && can.includes('request_changes')
  const notPassedOn = whyNotPassedOn(error)
  if (!can.includes('tell') && !can.includes('request_changes')) return null

  async function submit(request: () => Promise<Sent | null>): Promise<void> {
    if (isOff) return
    setSent(null)
    if (await run(async () => setSent(await request()))) setText('')
  }

  function requestChanges(): void {
    void submit(() => call('POST /api/tasks/{id}/request-changes', { id, text }).then(() => null))
  }

  function amend(): void {
    const input = { id, text, supersedes: pending.map(({ number }) => number) }
    void submit(async () => ({ amendment: (await call('POST /api/tasks/{id}/amendments', input)).number }))
  }

  function tell(direct: boolean): void {
    void submit(async () => ({ message: await call('POST /api/tasks/{id}/messages', { id, text, direct }) }))
  }

  function send(event: SubmitEvent): void {
    event.preventDefault()
    if (can.includes('tell')) tell(false)
    else requestChanges()
  }

  return (
    <form className="dock" onSubmit={send}>
      {notPassedOn ? (
        <div className="dock-offer">
          <Problem error={notPassedOn} />
          <Button isOff={isOff} onClick={() => tell(true)}>
            {t.task.sendDirect}
          </Button>
        </div>
      ) : (
        <Problem error={error} />
      )}
      {hasText &&
        pending.map((one) => (
          <Note key={one.number} text={t.amendments.supersedes({ number: one.number, text: opening(one.text) })} />
        ))}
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
          {can.includes('amend') && (
            <Button title={t.act.amendHint} isOff={isOff} onClick={amend}>
              {t.act.amend}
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
        <span>{hasText && isTooLateToAmend ? t.amendments.tooLate : sent && <Receipt sent={sent} task={task} />}</span>
      </p>
    </form>
  )
}
