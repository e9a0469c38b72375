import { type ReactNode, type SubmitEvent, useState } from 'react'
import { call } from '../data/api.ts'
import { useAction } from '../data/use-action.ts'
import { useDraft } from '../data/use-stored.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Problem } from '../ui/notes.tsx'
import { TextBox } from '../ui/text-box.tsx'

export function FeedbackForm(): ReactNode {
  const [text, setText] = useDraft('feedback')
  const [left, setLeft] = useState<number | null>(null)
  const { run, isBusy, error } = useAction(null)

  async function send(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    if (text.trim() && (await run(async () => setLeft((await call('POST /api/feedback', { text })).id)))) setText('')
  }

  return (
    <form className="stack" onSubmit={send}>
      <div className="reply">
        <TextBox
          rows={2}
          aria-label={t.feedback.yours}
          placeholder={t.feedback.placeholder}
          value={text}
          readOnly={isBusy}
          onText={setText}
        />
        <Button type="submit" tone="strong" isOff={isBusy || !text.trim()}>
          {t.feedback.send}
        </Button>
      </div>
      <p className="faint" role="status">
        {left === null || text ? t.feedback.stays : t.feedback.left(left)}
      </p>
      <Problem error={error} />
    </form>
  )
}
