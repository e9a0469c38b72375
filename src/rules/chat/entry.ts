import type { Text } from '../text/text.ts'
import type { Proposal } from './proposal.ts'

export interface ChatMessage {
  type: 'message'
  number: number
  at: number
  /** When the person had last written before it. */
  previousAt: number
  text: string
  /** The card that it was given on. It may then be a label that the manager wrote, and consents to nothing. */
  about: Text | null
  /** The proposals that were pending as it was written. `fresh` ones came after the person's previous message. */
  pending: { id: string; version: number; seen: boolean; fresh: boolean }[]
  /** A question of the manager's was open, so a bare yes may be meant for that. */
  besideQuestion: boolean
  /** The proposal that its turn took it as a response to. */
  respondsTo?: string
}

export interface Receipt {
  text: Text
  taskId: string | null
  /** The person's whole message, where that is what it rests on. */
  evidence: string | null
}

export type Entry =
  | ChatMessage
  | ({ number: number; at: number } & (
      | { type: 'reply'; text: string; stopped: boolean }
      | { type: 'failure'; why: Text }
      | { type: 'proposal'; proposal: Proposal }
      | { type: 'question'; askId: string; title: Text }
      | ({ type: 'receipt' } & Receipt)
    ))

export function conversationIdOf(person: string): string {
  return `chat-${person}`
}
