import { openAsks } from '../asks/lifecycle.ts'
import type { Change, Unit } from '../change.ts'
import { Refusal } from '../refusal.ts'
import type { Text } from '../text/text.ts'
import { type ChatMessage, conversationIdOf, type Entry, type Receipt } from './entry.ts'
import type { Proposal } from './proposal.ts'

export interface ChatTurn {
  id: string
  messages: ChatMessage[]
  /** The person's latest message as it began. */
  lastMessage: number
  /** Something of it is on record, so running it again could do that twice. */
  hasActed: boolean
  /** What it has done, so that a loop cannot do the same again. */
  deeds: string[]
  isRerun: boolean
  stopped: boolean
}

/** What can still change in a person's thread. The thread itself is stored apart. */
export interface Conversation extends Unit {
  person: string
  entryCount: number
  /** Rises whenever an entry is written or rewritten. */
  writeCount: number
  /** Written by this change, and moved to the thread as it is saved. */
  unsaved: Entry[]
  lastMessage: number
  lastMessageAt: number
  /** The messages that no turn has taken. */
  waiting: ChatMessage[]
  turnCount: number
  turn: ChatTurn | null
  /** After a failed turn, its messages wait until then, or until the person writes or retries. */
  retryAt: number | null
  proposalCount: number
  /** Those that are pending, or approved and not carried out yet. */
  proposals: Proposal[]
}

export type ChatChange = Change<Conversation>

export function emptyConversation(person: string): Conversation {
  return {
    ...{ id: conversationIdOf(person), person, askCount: 0, asks: [] },
    ...{ entryCount: 0, writeCount: 0, unsaved: [], lastMessage: 0, lastMessageAt: 0, waiting: [] },
    ...{ turnCount: 0, turn: null, retryAt: null, proposalCount: 0, proposals: [] },
  }
}

export function nextPlace({ unit, now }: ChatChange): { number: number; at: number } {
  return { number: ++unit.entryCount, at: now }
}

export function writeEntry({ unit }: ChatChange, entry: Entry): void {
  unit.writeCount += 1
  unit.unsaved.push(entry)
}

export function addReceipt(change: ChatChange, receipt: Receipt): void {
  writeEntry(change, { type: 'receipt', ...nextPlace(change), ...receipt })
}

export function pendingProposals({ proposals }: Conversation): Proposal[] {
  return proposals.filter(({ status }) => status === 'pending')
}

export function requireRoomForCard(change: ChatChange): void {
  const limit = change.policy.chatCards
  if (openAsks(change).length >= limit) throw new Refusal('conflict', 'chat_too_many_cards', { limit })
}

export function wakeManager(change: ChatChange): void {
  change.unit.retryAt = null
  if (change.unit.waiting.length > 0) change.effects.add('chat_turn')
}

/** `seen` is the last entry that the person's screen showed, where the client says so. */
export function addMessage(
  change: ChatChange,
  words: string,
  { about = null, seen = Infinity }: { about?: Text | null; seen?: number | undefined } = {},
): ChatMessage {
  const { unit } = change
  if (change.policy.manager === 'off') throw new Refusal('conflict', 'manager_off')
  const limit = change.policy.chatMessages
  if (unit.waiting.length >= limit) throw new Refusal('conflict', 'chat_too_many_waiting', { limit })
  const message: ChatMessage = {
    type: 'message',
    ...nextPlace(change),
    previousAt: unit.lastMessageAt,
    text: words,
    about,
    pending: pendingProposals(unit).map(({ id, version, number }) => ({
      ...{ id, version },
      seen: number <= seen,
      fresh: number > unit.lastMessage,
    })),
    besideQuestion: openAsks(change).some(({ kind }) => kind === 'question'),
  }
  Object.assign(unit, { lastMessage: message.number, lastMessageAt: message.at })
  unit.waiting.push(message)
  writeEntry(change, message)
  wakeManager(change)
  return message
}

export function settleConversation(change: ChatChange): number | null {
  const { retryAt } = change.unit
  if (retryAt !== null && retryAt <= change.now) wakeManager(change)
  return change.unit.retryAt
}
