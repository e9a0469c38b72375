import { type ReactNode, type SubmitEvent, useState } from 'react'
import type { TaskDetailView } from '../../app/api.ts'
import { call } from '../data/api.ts'
import { useAction } from '../data/use-action.ts'
import { useDraft } from '../data/use-stored.ts'
import { forAgents } from '../text/for-agents.ts'
import { shortHash } from '../text/format.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Problem } from '../ui/notes.tsx'
import { TextBox } from '../ui/text-box.tsx'
import type { Comment, Edit } from './use-comments.ts'

interface Props {
  task: TaskDetailView
  head: string
  comments: Comment[]
  outdated: Comment[]
  onEdit: (edit: Edit) => void
}

export function SendForm({ task: { id, can }, head, comments, outdated, onEdit }: Props): ReactNode {
  const [closing, setClosing] = useDraft(`closing:${id}`)
  const [sentCount, setSentCount] = useState(0)
  const { run, isBusy, error } = useAction(id)

  function wordsOf(comment: Comment): string {
    const { commit, code, text } = comment
    return outdated.includes(comment) ? forAgents.aboutEarlier(shortHash(commit), code, text) : text
  }

  async function send(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    if (comments.length === 0) return
    const inOrder = comments
      .toSorted((one, other) => one.path.localeCompare(other.path) || one.line - other.line)
      .map((one) => ({ path: one.path, line: one.line, side: one.side, text: wordsOf(one) }))
    const input = { id, commit: head, comments: inOrder, text: closing.trim() || undefined }
    if (!(await run(() => call('POST /api/tasks/{id}/comments', input)))) return
    onEdit({ type: 'sent', comments })
    setClosing('')
    setSentCount(comments.length)
  }

  function status(): string {
    if (comments.length > 0) return can.includes('request_changes') ? t.diff.requestsChanges : t.diff.asOneMessage
    return sentCount > 0 ? t.diff.sent(sentCount) : t.diff.hint
  }

  return (
    <form className="dock" onSubmit={send}>
      <Problem error={error} />
      <div className="composer is-inline">
        <TextBox
          rows={1}
          aria-label={t.diff.closing}
          placeholder={t.diff.closingPlaceholder}
          value={closing}
          readOnly={isBusy}
          onText={setClosing}
        />
        <div className="composer-bar">
          <Button type="submit" tone="strong" isOff={isBusy || comments.length === 0}>
            {t.diff.send(comments.length)}
          </Button>
        </div>
      </div>
      <div className="dock-foot">
        <p className="words" role="status">
          {status()}
        </p>
        <p className="keys">
          <kbd>↑</kbd> <kbd>↓</kbd> {t.diff.keyMove} <kbd>↵</kbd> {t.diff.keyComment}
        </p>
      </div>
    </form>
  )
}
