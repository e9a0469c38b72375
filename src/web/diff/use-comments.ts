import { useEffect, useReducer } from 'react'
import { useDraft } from '../data/use-stored.ts'
import { isSameLine, type Line } from './lines.ts'

export interface Comment extends Line {
  path: string
  /** The head of the diff that it was written on. */
  commit: string
  text: string
}

export type Edit = { type: 'open' | 'write' | 'remove'; comment: Comment } | { type: 'sent'; comments: Comment[] }

function edited(comments: Comment[], edit: Edit): Comment[] {
  // What was written while the request was on its way is kept.
  if (edit.type === 'sent') return comments.filter((comment) => !edit.comments.includes(comment))
  const known = comments.find((comment) => comment.path === edit.comment.path && isSameLine(comment, edit.comment))
  if (edit.type === 'remove') return comments.filter((comment) => comment !== known)
  if (!known) return [...comments, edit.comment]
  return edit.type === 'open' ? comments : comments.map((comment) => (comment === known ? edit.comment : comment))
}

export function isWritten({ text }: Comment): boolean {
  return text.trim() !== ''
}

function restored(draft: string): Comment[] {
  try {
    return JSON.parse(draft).filter(isWritten)
  } catch {
    return []
  }
}

/** A task's unsent comments, which outlive a reload. */
export function useComments(taskId: string): [Comment[], (edit: Edit) => void] {
  const [draft, setDraft] = useDraft(`comments:${taskId}`)
  const [comments, edit] = useReducer(edited, draft, restored)
  useEffect(() => {
    const next = comments.length > 0 ? JSON.stringify(comments) : ''
    if (next !== draft) setDraft(next)
  })
  return [comments, edit]
}
