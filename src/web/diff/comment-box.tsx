import type { ReactNode, SyntheticEvent } from 'react'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { isComposing, TextBox } from '../ui/text-box.tsx'
import { type Comment, type Edit, isWritten } from './use-comments.ts'

/** Kept as it is typed. Enter and Escape go back to its line. */
export function CommentBox({ comment, onEdit }: { comment: Comment; onEdit: (edit: Edit) => void }): ReactNode {
  function leave(event: SyntheticEvent, isKept: boolean): void {
    event.preventDefault()
    event.currentTarget.closest('tr')?.previousElementSibling?.querySelector('button')?.focus()
    if (!isKept) onEdit({ type: 'remove', comment })
  }

  return (
    <form
      className="reply comment"
      onSubmit={(event) => leave(event, isWritten(comment))}
      onKeyDown={(event) =>
        event.key === 'Escape' && !isComposing(event.nativeEvent) && leave(event, isWritten(comment))
      }
    >
      <TextBox
        rows={1}
        autoFocus={comment.text === ''}
        aria-label={t.diff.commentOn[comment.side](comment.line)}
        placeholder={t.diff.commentPlaceholder}
        value={comment.text}
        onText={(text) => onEdit({ type: 'write', comment: { ...comment, text } })}
      />
      <Button tone="quiet" onClick={(event) => leave(event, false)}>
        {t.diff.remove}
      </Button>
    </form>
  )
}
