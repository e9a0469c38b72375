import type { Actor } from './actor.ts'
import type { Ask } from './asks/ask.ts'
import { copyOf } from './copy.ts'
import type { Notice } from './notices/notice.ts'
import type { Policy } from './policy.ts'
import { withoutSecrets } from './text/secrets.ts'
import type { Text } from './text/text.ts'

/** Work on the outside world. It names no details: each effect reads the state and looks before it acts. */
export type EffectKind =
  | 'launch'
  | 'watch_start'
  | 'look'
  | 'deliver'
  | 'answer_dialog'
  | 'certify'
  | 'read_branch'
  | 'merge'
  | 'publish'
  | 'read_prs'
  | 'read_remarks'
  | 'checkpoint'
  | 'dispatch'
  | 'follow'
  | 'patrol'
  | 'integrate'
  | 'goal_pr'
  | 'goal_turn'
  | 'stop'
  | 'clean_up'
  | 'chat_turn'
  | 'carry_out'
  | 'wave'
  | 'check_tickets'
  | 'write_entries'

export interface JournalEntry {
  at: number
  actor: Actor
  text: Text
  evidence: Text | null
}

/** What is stored and changed as one: a task, the workspace or any other, with the asks that can still change. */
export interface Unit {
  id: string
  askCount: number
  asks: Ask[]
}

export interface Circumstances {
  now: number
  /** When the machine last woke from a sleep, if it has. */
  wokeAt?: number
  actor: Actor
  policy: Policy
}

/** A decision being made. Rules edit its private copy of the unit, and add journal entries and effects. */
export interface Change<U extends Unit = Unit> extends Circumstances {
  unit: U
  journal: JournalEntry[]
  notices: Notice[]
  effects: Set<EffectKind>
}

export function beginChange<U extends Unit>(unit: U, circumstances: Circumstances): Change<U> {
  return { ...circumstances, unit: copyOf(unit), journal: [], notices: [], effects: new Set() }
}

export function record(change: Change, text: Text, evidence: Text | null = null): void {
  change.journal.push({
    at: change.now,
    actor: change.actor,
    text: withoutSecrets(text),
    evidence: evidence && withoutSecrets(evidence),
  })
}

/** The same decision, for the part of it that somebody else is responsible for. */
export function actingAs<U extends Unit>(change: Change<U>, actor: Actor): Change<U> {
  return { ...change, actor }
}

export function announce(change: Change, notice: Pick<Notice, 'kind' | 'heading'> & Partial<Notice>): void {
  if (change.policy.mutedNotices.includes(notice.kind)) return
  change.notices.push({ at: change.now, body: null, askId: null, ...notice })
}
