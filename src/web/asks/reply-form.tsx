import { type ReactNode, type SubmitEvent, useRef } from 'react'
import { useDraft } from '../data/use-stored.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { TextBox } from '../ui/text-box.tsx'

interface Props {
  askId: string
  label: string
  isOff: boolean
  onReply: (text: string) => Promise<boolean>
}

export function ReplyForm({ askId, label, isOff, onReply }: Props): ReactNode {
  const [text, setText] = useDraft(`ask:${askId}`)
  const box = useRef<HTMLTextAreaElement>(null)

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    if (!text.trim()) return
    if (await onReply(text)) setText('')
    // The focus keeps the ask, and so these words, on screen even if it was settled elsewhere.
    else box.current?.focus()
  }

  return (
    <form className="reply" onSubmit={submit}>
      <TextBox
        ref={box}
        rows={1}
        aria-label={label}
        placeholder={t.ask.replyPlaceholder}
        value={text}
        onText={setText}
      />
      <Button type="submit" isOff={isOff || !text.trim()}>
        {label}
      </Button>
    </form>
  )
}
