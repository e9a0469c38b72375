import type { ReactNode, SubmitEvent } from 'react'
import { useAction } from '../data/use-action.ts'
import { useDraft } from '../data/use-stored.ts'
import { Button } from './button.tsx'
import { Problem } from './notes.tsx'
import { TextBox } from './text-box.tsx'

interface Props {
  /** The name that unsent words are kept under. */
  draft: string
  taskId: string | null
  label: string
  placeholder: string
  verb: string
  send: (text: string) => Promise<unknown>
  children?: ReactNode
}

/** One box and its button. The words stay until they have been taken. */
export function LineForm({ draft, taskId, label, placeholder, verb, send, children }: Props): ReactNode {
  const [text, setText] = useDraft(draft)
  const { run, isBusy, error } = useAction(taskId)

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    if (text.trim() && (await run(() => send(text)))) setText('')
  }

  return (
    <form className="line-form" onSubmit={submit}>
      <div className="reply">
        <TextBox
          rows={1}
          aria-label={label}
          placeholder={placeholder}
          value={text}
          readOnly={isBusy}
          onText={setText}
        />
        <Button type="submit" isOff={isBusy || !text.trim()}>
          {verb}
        </Button>
      </div>
      {children}
      <Problem error={error} />
    </form>
  )
}
