import type { Ask } from '../asks/ask.ts'
import type { Text } from '../text/text.ts'

export const NOTICE_KINDS = ['question', 'awaiting_merge', 'completed', 'progress', 'blocked', 'custom'] as const

export type NoticeKind = (typeof NOTICE_KINDS)[number]

/** News for a person. It waits for nothing: what needs them is an ask. */
export interface Notice {
  kind: NoticeKind
  at: number
  heading: Text
  body: Text | null
  /** The ask that it tells of. */
  askId: string | null
  /** It repeats an ask that falls due soon. */
  isReminder?: true
}

export function noticeKindOf({ kind }: Pick<Ask, 'kind'>): NoticeKind {
  if (kind === 'merge' || kind === 'review') return 'awaiting_merge'
  return kind === 'blocked' ? 'blocked' : 'question'
}
