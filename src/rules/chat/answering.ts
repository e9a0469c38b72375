import type { Ask } from '../asks/ask.ts'
import { namedChoice } from '../asks/choices/index.ts'
import type { Offer, Verb } from '../asks/offers.ts'
import { type Deed, isPlainConsent, isPlainOrder, isQuestion, singlesOut } from '../consent/index.ts'
import { Refusal } from '../refusal.ts'
import { inWords } from '../text/words.ts'
import type { ChatMessage } from './entry.ts'

export interface OfferedAsk {
  ask: Ask
  offer: Offer
  /** The id and title of what it belongs to. */
  subject: string
}

/** What else the message could be about: the asks that were open as it was written, and the other tasks. */
export interface Others {
  asks: OfferedAsk[]
  tasks: string[]
}

function deedsOf(verb: Verb, { title }: Ask): Deed[] {
  if (verb === 'merge') return ['merge']
  if (verb === 'allow') return [title.code === 'ask_merge_held' ? 'merge' : 'deploy']
  if (verb === 'abandon' || verb === 'deny') return ['cancel']
  if (verb === 'start') return ['launch']
  return verb === 'retry' || verb === 'resume' || verb === 'continue' ? ['resume'] : []
}

function namesOf({ ask, subject }: OfferedAsk): string {
  return [subject, inWords(ask.title), ...ask.choices].join('\n')
}

function requireNamed({ text }: ChatMessage, target: OfferedAsk, rivals: OfferedAsk[], always = false): void {
  if ((always || rivals.length > 0) && !singlesOut(text, namesOf(target), rivals.map(namesOf)))
    throw new Refusal('forbidden', 'answer_names_none')
}

function requireOrder(message: ChatMessage, target: OfferedAsk, { asks, tasks }: Others, verb: Verb): void {
  const isRefusal = verb === 'abandon' || verb === 'deny'
  const isExact = deedsOf(verb, target.ask).some((deed) => isPlainOrder(message.text, deed))
  if (!isExact && (isRefusal || !isPlainOrder(message.text, 'approve')))
    throw new Refusal('forbidden', 'consent_not_plain')
  const rivals = asks.filter(
    ({ ask, offer }) => ask.kind === target.ask.kind || offer.verbs.some((one) => !isExact || one === verb),
  )
  if (tasks.some((task) => singlesOut(message.text, task, [namesOf(target)])))
    throw new Refusal('forbidden', 'answer_names_none')
  // "Go ahead" may be about anything, and what cannot be undone has to be said or named.
  const isFinal = verb === 'merge' || verb === 'allow' || verb === 'accept'
  requireNamed(message, target, rivals, verb === 'abandon' || (isFinal && !isExact))
}

/**
 * The answer that a person's message gives to an ask. The manager only says which ask, and which verb if any: the
 * words that reach the agent are one of its own choices, or the whole message.
 */
export function answerIn(
  message: ChatMessage,
  target: OfferedAsk,
  others: Others,
  wanted: string | undefined,
): { answer: string; asText: boolean } {
  const { ask, offer } = target
  if (ask.kind === 'permission') throw new Refusal('forbidden', 'permission_is_a_click')
  if (message.at <= ask.askedAt) throw new Refusal('forbidden', 'answer_before_ask')
  const verb = offer.verbs.find((offered) => offered === wanted)
  if (verb) {
    requireOrder(message, target, others, verb)
    return { answer: verb, asText: false }
  }
  if (wanted !== undefined || !offer.reply)
    throw new Refusal('invalid', 'answer_not_offered', { verbs: offer.verbs.join(', ') })
  if (isQuestion(message.text)) throw new Refusal('forbidden', 'answer_is_a_question')
  if (offer.verbs.length > 0 && isPlainConsent(message.text)) throw new Refusal('forbidden', 'answer_would_refuse')
  const choiceOf = ({ choices }: Ask): string | undefined => choices[namedChoice(message.text, choices) ?? -1]
  const choice = choiceOf(ask)
  const rivals = others.asks.filter((other) =>
    choice === undefined ? other.offer.reply : choiceOf(other.ask) !== undefined,
  )
  requireNamed(message, target, rivals)
  return { answer: choice ?? message.text, asText: true }
}
