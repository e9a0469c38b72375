import { Rocket, Square, Target } from 'lucide-react'
import type { ReactNode, SubmitEvent } from 'react'
import { call } from '../data/api.ts'
import { useAction } from '../data/use-action.ts'
import { useDraft } from '../data/use-stored.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Problem } from '../ui/notes.tsx'
import { TextBox } from '../ui/text-box.tsx'
import type { Chat } from './use-chat.ts'

interface Props {
  chat: Chat | undefined
  /** Left out where there is nothing to launch in. */
  onLaunchDirectly: (() => void) | undefined
}

export function ChatForm({ chat, onLaunchDirectly }: Props): ReactNode {
  const [text, setText] = useDraft('chat')
  const sending = useAction(null)
  const stopping = useAction(null)

  async function post(words: string): Promise<void> {
    const seen = chat?.items.at(-1)?.number ?? 0
    if (await sending.run(() => call('POST /api/chat/messages', { text: words, seen }))) setText('')
  }

  async function send(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    if (text.trim()) await post(text)
  }

  return (
    <form className="dock" aria-label={t.chat.form} onSubmit={send}>
      <Problem error={sending.error ?? stopping.error} />
      <div className="composer is-inline">
        <TextBox
          rows={1}
          aria-label={t.chat.message}
          placeholder={t.chat.placeholder}
          value={text}
          readOnly={sending.isBusy}
          onText={setText}
        />
        <div className="composer-bar">
          {chat?.turn && (
            <Button isOff={stopping.isBusy} onClick={() => stopping.run(() => call('POST /api/chat/stop'))}>
              <Square /> {t.chat.stop}
            </Button>
          )}
          <Button type="submit" tone="strong" isOff={sending.isBusy || !text.trim()}>
            {t.chat.send}
          </Button>
        </div>
      </div>
      <div className="dock-foot">
        {onLaunchDirectly && (
          <Button tone="quiet" onClick={onLaunchDirectly}>
            <Rocket /> {t.chat.launchDirectly}
          </Button>
        )}
        <Button tone="quiet" isOff={sending.isBusy} onClick={() => post(`/make-goal ${text}`.trim())}>
          <Target /> {t.chat.draft.make}
        </Button>
        <p className="keys">
          <kbd>↵</kbd> {t.chat.keySend} <kbd>⇧ ↵</kbd> {t.launch.keyBreak}
        </p>
      </div>
    </form>
  )
}
