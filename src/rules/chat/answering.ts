import type { Ask } from '../asks/ask.ts'
import { namedChoice } from '../asks/choices/index.ts'
import type { Offer, Verb } from '../asks/offers.ts'
import {
  asOrder,
  type Deed,
  isPlainConsent,
  isPlainOrder,
  isQuestion,
  orders,
  singlesOut,
  yesOrNo,
} from '../consent/index.ts'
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

function requireNoOtherTask({ text }: ChatMessage, target: OfferedAsk, tasks: string[]): void {
  if (tasks.some((task) => singlesOut(text, task, [namesOf(target)])))
    throw new Refusal('forbidden', 'answer_names_none')
}

function isNewTo({ previousAt }: ChatMessage, { ask }: OfferedAsk): boolean {
  return ask.askedAt >= previousAt
}

/** A bare yes or no answers the one thing asked since they last wrote, or else the one thing that waits. */
function requireAlone(message: ChatMessage, target: OfferedAsk, asks: OfferedAsk[]): void {
  const rivals = isNewTo(message, target) ? asks.filter((other) => isNewTo(message, other)) : asks
  if (rivals.length > 0) throw new Refusal('forbidden', 'answer_names_none')
}

/** A plan, or the confirmation that the manager has just asked for. */
function takesBareYes(message: ChatMessage, target: OfferedAsk): boolean {
  return target.ask.kind === 'plan' || (target.ask.source === 'manager' && isNewTo(message, target))
}

function requireOrder(message: ChatMessage, target: OfferedAsk, { asks, tasks }: Others, verb: Verb): void {
  const isRefusal = verb === 'abandon' || verb === 'deny'
  const isExact = deedsOf(verb, target.ask).some((deed) => isPlainOrder(message.text, deed))
  if (!isExact && (isRefusal || !isPlainOrder(message.text, 'approve')))
    throw new Refusal('forbidden', 'consent_not_plain')
  const rivals = asks.filter(
    ({ ask, offer }) => ask.kind === target.ask.kind || offer.verbs.some((one) => !isExact || one === verb),
  )
  requireNoOtherTask(message, target, tasks)
  // "Go ahead" may be about anything, and what cannot be undone has to be said or named.
  const isFinal = verb === 'merge' || verb === 'allow' || verb === 'accept'
  requireNamed(message, target, rivals, verb === 'abandon' || (isFinal && !isExact))
}

/** Even with one ask open, most messages are about something else, so each must show that it is meant for this one. */
function replyIn(message: ChatMessage, target: OfferedAsk, { asks, tasks }: Others): string {
  const { text } = message
  const isToPassOn = orders(asOrder(text), 'tell')
  if (isQuestion(isToPassOn ? asOrder(text) : text) || orders(text, 'report'))
    throw new Refusal('forbidden', 'answer_is_a_question')
  if (target.offer.verbs.length > 0 && isPlainConsent(text)) throw new Refusal('forbidden', 'answer_would_refuse')
  const choiceOf = ({ ask: { choices } }: OfferedAsk): string | undefined => choices[namedChoice(text, choices) ?? -1]
  const choice = choiceOf(target)
  if (yesOrNo(text) || (choice !== undefined && isPlainConsent(text))) requireAlone(message, target, asks)
  else if (choice !== undefined)
    requireNamed(
      message,
      target,
      asks.filter((other) => choiceOf(other) !== undefined),
    )
  else {
    requireNoOtherTask(message, target, tasks)
    requireNamed(
      message,
      target,
      asks.filter(({ offer }) => offer.reply),
      !isToPassOn,
    )
  }
  return choice ?? text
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
    const isBareYes = verb === 'approve' && yesOrNo(message.text) === 'yes' && takesBareYes(message, target)
    if (isBareYes) requireAlone(message, target, others.asks)
    else requireOrder(message, target, others, verb)
    return { answer: verb, asText: false }
  }
  if (wanted !== undefined || !offer.reply)
    throw new Refusal('invalid', 'answer_not_offered', { verbs: offer.verbs.join(', ') })
  return { answer: replyIn(message, target, others), asText: true }
}
