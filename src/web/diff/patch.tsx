import { type KeyboardEvent, type ReactNode, useCallback } from 'react'
import { Decoration, Diff, type GutterOptions, getChangeKey, Hunk } from 'react-diff-view'
import { useCanWrite } from '../data/people.ts'
import { t } from '../text/words.ts'
import { Note } from '../ui/notes.tsx'
import { CommentBox } from './comment-box.tsx'
import { type DiffFile, findChange, hunksOf, lineOf } from './lines.ts'
import type { Comment, Edit } from './use-comments.ts'

export interface PatchProps {
  file: DiffFile
  head: string
  comments: Comment[]
  /** Left out, no line takes a comment. */
  onEdit?: (edit: Edit) => void
}

const STEPS: Record<string, number> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }

/** A file is one stop for Tab; its lines are reached with the arrows. */
function moveBetweenLines(event: KeyboardEvent<HTMLButtonElement>): void {
  const step = STEPS[event.key]
  if (!step || event.ctrlKey || event.metaKey || event.altKey) return
  event.preventDefault()
  const lines = [...(event.currentTarget.closest('table')?.querySelectorAll<HTMLElement>('.line-number') ?? [])]
  lines[lines.indexOf(event.currentTarget) + step]?.focus()
}

export function Patch({ file, head, comments, onEdit }: PatchProps): ReactNode {
  const hunks = hunksOf(file)
  const canWrite = useCanWrite()

  // While this stays the same function, typing a comment renders no line again.
  const renderGutter = useCallback(
    ({ change, side }: GutterOptions): ReactNode => {
      // One number a line: the one that a comment on it will name.
      if (side === 'old') return null
      const line = lineOf(change)
      if (!canWrite || !onEdit) return <span className="line-number">{line.line}</span>
      return (
        <button
          type="button"
          className="line-number"
          tabIndex={change === hunks[0]?.changes[0] ? 0 : -1}
          aria-label={t.diff.commentOn[line.side](line.line)}
          onKeyDown={moveBetweenLines}
          onClick={({ currentTarget }) => {
            onEdit({ type: 'open', comment: { ...line, path: file.path, commit: head, text: '' } })
            currentTarget.closest('tr')?.nextElementSibling?.querySelector('textarea')?.focus()
          }}
        >
          {line.line}
        </button>
      )
    },
    [file.path, head, hunks, onEdit, canWrite],
  )

  if (file.patch === null) return <Note text={file.binary ? t.diff.binary : t.diff.tooLarge} />
  if (hunks.length === 0) return <Note text={t.diff.noLines} />

  const widgets: Record<string, ReactNode> = {}
  for (const comment of comments) {
    const change = findChange(file, comment)
    if (change && onEdit) widgets[getChangeKey(change)] = <CommentBox comment={comment} onEdit={onEdit} />
  }
  return (
    <Diff viewType="unified" diffType="modify" hunks={hunks} widgets={widgets} renderGutter={renderGutter}>
      {() =>
        hunks.flatMap((hunk) => [
          <Decoration key={`before ${hunk.content}`}>{hunk.content}</Decoration>,
          <Hunk key={hunk.content} hunk={hunk} />,
        ])
      }
    </Diff>
  )
}
