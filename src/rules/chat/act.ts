import { type Text, text, verbatim } from '../text/text.ts'

interface OnTask {
  taskId: string
  title: string
}

/** What the manager does at a person's request. Words `by` the person are one of their messages, whole. */
export type Act =
  | (OnTask & { type: 'tell' | 'amend'; words: string; by: 'person' | 'manager' })
  | (OnTask & { type: 'cancel' | 'resume' })
  | { type: 'add_repo'; path: string; written: string; name: string }
  | { type: 'remove_repo'; name: string }
  | { type: 'rename_repo'; name: string; to: string }
  | { type: 'rename_workspace'; to: string }

export function actInWords(act: Act): { title: Text; text: Text | null } {
  const title = text(`proposed_${act.type}`, { ...act })
  if ('words' in act) return { title, text: text(`proposed_words_of_${act.by}`, { words: verbatim(act.words) }) }
  return { title, text: act.type === 'cancel' ? text('confirm_abandon') : null }
}

export function receiptOf(act: Act): Text {
  return text(`receipt_${act.type}`, { ...act })
}
