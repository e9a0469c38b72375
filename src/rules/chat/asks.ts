import type { Ask } from '../asks/ask.ts'
import { namedChoice } from '../asks/choices/index.ts'
import { fingerprint } from '../asks/fingerprint.ts'
import { endByClick, openAsks, openTwin, raiseAsk } from '../asks/lifecycle.ts'
import { CLOSE_ONLY, type Offer, offer, type Verb } from '../asks/offers.ts'
import { Refusal } from '../refusal.ts'
import { headline, type Text, text, verbatim } from '../text/text.ts'
import {
  addMessage,
  type ChatChange,
  type Conversation,
  nextPlace,
  requireRoomForCard,
  writeEntry,
} from './conversation.ts'
import type { ChatMessage } from './entry.ts'
import type { Proposal } from './proposal.ts'
import { approveProposal, cancelProposal, respondToProposal } from './proposals.ts'

export function askPerson(change: ChatChange, question: string, choices: string[]): Ask {
  const identity = { kind: 'question', ref: fingerprint(question) } as const
  const twin = openTwin(change, identity)
  if (twin) throw new Refusal('conflict', 'chat_already_asked', { id: twin.id })
  requireRoomForCard(change)
  const ask = raiseAsk(change, {
    ...identity,
    cause: { type: 'unit', topic: 'question' },
    source: 'manager',
    title: verbatim(headline(question)),
    text: verbatim(question),
    choices,
  })
  writeEntry(change, { type: 'question', ...nextPlace(change), askId: ask.id, title: ask.title })
  return ask
}

/** The manager has the message already, so it is not sent again. */
export function answerInThread(change: ChatChange, ask: Ask, message: ChatMessage, answer = message.text): void {
  endByClick(change, ask, answer, { channel: 'chat', evidence: verbatim(message.text) })
}

/** A message that is one choice of one open question answers it, as it would in a terminal. */
export function takeTypedChoice(change: ChatChange, message: ChatMessage): void {
  const named = openAsks(change).flatMap((ask) => {
    const choice = ask.choices[namedChoice(message.text, ask.choices) ?? -1]
    return choice === undefined ? [] : [{ ask, choice }]
  })
  if (named[0] && named.length === 1) answerInThread(change, named[0].ask, message, named[0].choice)
}

function proposalOf({ proposals }: Conversation, ask: Ask): Proposal | undefined {
  return proposals.find(({ askId, status }) => askId === ask.id && status === 'pending')
}

export function offerInChat(ask: Ask, conversation: Conversation): Offer {
  if (ask.kind === 'question') return offer([], 'answer')
  return proposalOf(conversation, ask) ? offer(['approve'], 'send_back') : CLOSE_ONLY
}

/** Its line in the inbox does not show how much freedom the tasks get. */
export function confirmationInChat(ask: Ask, conversation: Conversation): Text | null {
  const content = proposalOf(conversation, ask)?.content
  const isFull = content?.kind === 'tasks' && content.tasks.some(({ autonomy }) => autonomy === 'full')
  return isFull ? text('confirm_full_autonomy') : null
}

/** Its line in the inbox was answered or closed. */
export function chatAskEnded(change: ChatChange, ask: Ask, verb: Verb | null): void {
  const answer = ask.ending?.answer ?? null
  const proposal = proposalOf(change.unit, ask)
  if (!proposal) {
    if (answer !== null) addMessage(change, answer, { about: ask.title })
  } else if (verb === 'approve')
    approveProposal(change, proposal, { only: null, mayMergeAndDeploy: false, words: null })
  else if (answer !== null) respondToProposal(change, proposal, answer)
  else {
    cancelProposal(change, proposal)
    // With an answer it cannot be reopened, which would bring back a line and no card.
    if (ask.ending) Object.assign(ask, { status: 'answered', ending: { ...ask.ending, answer: 'cancel' } })
  }
}
