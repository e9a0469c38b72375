import { findQuote, isHedged, isRefusal } from '../consent/index.ts'
import { Refusal } from '../refusal.ts'
import { type Text, text } from '../text/text.ts'
import {
  type ChatChange,
  type ChatTurn,
  type Conversation,
  nextPlace,
  wakeManager,
  writeEntry,
} from './conversation.ts'
import type { ChatMessage } from './entry.ts'

export interface Reply {
  result: 'done' | 'stopped' | 'failed'
  text: string
  why: Text | null
  acts: number
}

function addFailure(change: ChatChange, why: Text): void {
  writeEntry(change, { type: 'failure', ...nextPlace(change), why })
}

/** A turn that is still on record was cut by a crash. It is run again once, and only if it had done nothing. */
function recoverCutTurn(change: ChatChange): boolean {
  const { unit } = change
  const cut = unit.turn
  unit.turn = null
  if (!cut || cut.stopped) return false
  if (cut.hasActed || cut.isRerun) {
    addFailure(change, text(cut.hasActed ? 'chat_cut_after_acting' : 'chat_cut'))
    return false
  }
  unit.waiting.unshift(...cut.messages)
  return true
}

/** Takes the waiting messages, as many as fit and one at least. */
export function takeTurn(change: ChatChange, mostCharacters: number): ChatTurn | null {
  const { unit } = change
  const isRerun = recoverCutTurn(change)
  if (unit.waiting.length === 0 || unit.retryAt !== null) return null
  let characters = 0
  const fitting = unit.waiting.filter((message) => {
    characters += message.text.length
    return characters <= mostCharacters
  })
  const messages = unit.waiting.splice(0, Math.max(fitting.length, 1))
  const id = `${unit.id}-t${++unit.turnCount}`
  unit.turn = { id, messages, lastMessage: unit.lastMessage, hasActed: false, deeds: [], isRerun, stopped: false }
  return unit.turn
}

export function endTurn(change: ChatChange, reply: Reply, retryAfterMs: number): void {
  const { unit } = change
  const { turn } = unit
  if (!turn) return
  unit.turn = null
  const stopped = turn.stopped || (reply.result === 'stopped' && !reply.why)
  const isBlank = reply.text.trim() === ''
  const hasActed = turn.hasActed || reply.acts > 0
  if (!isBlank || stopped) writeEntry(change, { type: 'reply', ...nextPlace(change), text: reply.text, stopped })
  else if (reply.result === 'done' && !hasActed) addFailure(change, text('chat_no_reply'))
  if (reply.why && !stopped) addFailure(change, reply.why)
  if (reply.result === 'failed' && !stopped && !hasActed) {
    unit.waiting.unshift(...turn.messages)
    if (unit.lastMessage === turn.lastMessage) {
      unit.retryAt = change.now + retryAfterMs
      return
    }
  }
  wakeManager(change)
}

/** Between turns, it gives up the messages that wait for another try. */
export function stopTurn({ unit }: ChatChange): void {
  if (unit.turn) unit.turn.stopped = true
  else Object.assign(unit, { waiting: [], retryAt: null })
}

export function requireTurn({ turn }: Conversation, id: string): ChatTurn {
  if (turn?.id !== id || turn.stopped) throw new Refusal('conflict', 'turn_over')
  return turn
}

/** Marks the turn as having acted. A deed that is named is done only once in it. */
export function noteAct(change: ChatChange, turnId: string, deed?: string): void {
  const turn = requireTurn(change.unit, turnId)
  turn.hasActed = true
  if (deed === undefined) return
  if (turn.deeds.includes(deed)) throw new Refusal('conflict', 'chat_done_already')
  turn.deeds.push(deed)
}

/** The whole message, of those that this turn replies to, that holds the quote. */
export function messageQuoted(conversation: Conversation, turnId: string, quote: string): ChatMessage {
  const message = findQuote(requireTurn(conversation, turnId).messages, quote)
  if (!message) throw new Refusal('forbidden', 'quote_not_of_this_turn')
  return message
}

/** It was typed, not clicked, and nothing that the person has written since may take it back. */
export function stillStands({ turn, waiting }: Conversation, message: ChatMessage): boolean {
  const since = [...(turn?.messages ?? []), ...waiting].filter(({ number }) => number > message.number)
  return message.about === null && !since.some(({ text: words }) => isHedged(words) || isRefusal(words))
}
