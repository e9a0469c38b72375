import { type Ask, type AskCause, isOpen } from '../asks/ask.ts'
import { fingerprint } from '../asks/fingerprint.ts'
import { endAsk, openTwin, raiseAsk } from '../asks/lifecycle.ts'
import { type Change, record } from '../change.ts'
import { Refusal } from '../refusal.ts'
import { requireNotEnded } from '../tasks/ending.ts'
import type { TaskChange } from '../tasks/task.ts'
import { headline, text, verbatim } from '../text/text.ts'

/** The topic of a question that the manager puts on a unit other than a task. */
export const MANAGERS_QUESTION = 'managers_question'

export interface Question {
  question: string
  choices: string[]
}

function raiseQuestion(change: Change, cause: AskCause, { question, choices }: Question): Ask {
  if (new Set(choices).size < choices.length) throw new Refusal('invalid', 'ask_choices_repeat')
  const named = { kind: 'question', ref: `manager:${fingerprint(question)}` } as const
  const twin = openTwin(change, named)
  if (twin) throw new Refusal('conflict', 'question_asked_already', { id: twin.id })
  const wording = { title: verbatim(headline(question, 200)), text: verbatim(question), choices }
  return raiseAsk(change, { ...named, ...wording, cause, source: 'manager' })
}

/** Its answer goes to the agent like that of the agent's own question. */
export function askAboutTask(change: TaskChange, question: Question): Ask {
  requireNotEnded(change)
  const open = change.unit.asks.find((ask) => isOpen(ask) && ask.source === 'manager')
  if (open) throw new Refusal('conflict', 'question_asked_already', { id: open.id })
  return raiseQuestion(change, { type: 'agent' }, question)
}

export function askAboutUnit(change: Change, question: Question): Ask {
  const open = change.unit.asks.filter((ask) => isOpen(ask) && isManagersQuestion(ask))
  if (open.length >= change.policy.managerActs)
    throw new Refusal('conflict', 'questions_too_many', { count: open.length })
  return raiseQuestion(change, { type: 'unit', topic: MANAGERS_QUESTION }, question)
}

export function isManagersQuestion({ source, cause }: Ask): boolean {
  return (
    source === 'manager' && (cause.type === 'agent' || (cause.type === 'unit' && cause.topic === MANAGERS_QUESTION))
  )
}

export function requireOpenAsk({ unit }: Change, id: string): Ask {
  const ask = unit.asks.find((one) => one.id === id && isOpen(one))
  if (!ask) throw new Refusal('conflict', 'ask_has_ended', { id })
  return ask
}

export function withdrawQuestion(change: Change, id: string, reason: string): void {
  const ask = requireOpenAsk(change, id)
  if (!isManagersQuestion(ask)) throw new Refusal('forbidden', 'withdraw_not_own')
  const closedBy = { rule: 'manager_withdrew', fact: 'manager_withdrew' } as const
  if (ask.spentFacts.includes(closedBy.fact)) throw new Refusal('conflict', 'ask_was_reopened')
  endAsk(change, ask, {
    channel: 'fact',
    answer: null,
    why: text('ended_withdrawn'),
    evidence: verbatim(reason),
    closedBy,
  })
}

/** The choices stay, and the card keeps the words first asked: it is to those that the answer goes. */
export function rewordAsk(change: TaskChange, id: string, question: string): void {
  const { now, policy } = change
  const ask = requireOpenAsk(change, id)
  if (!isQuestionInWords(ask)) throw new Refusal('forbidden', 'reword_not_a_question', { kind: ask.kind })
  const recent = (ask.rewordedAt ?? []).filter((at) => at + policy.managerCapForMs > now)
  if (recent.length >= policy.rewordings) throw new Refusal('conflict', 'reworded_enough', { count: recent.length })
  const original = ask.original ?? { title: ask.title, text: ask.text }
  const asked = original.text ?? original.title
  Object.assign(ask, {
    original,
    rewordedAt: [...recent, now],
    title: verbatim(question),
    text: text('ask_first_worded', { asked }),
    version: ask.version + 1,
  })
  record(change, text('journal_manager_reworded', { title: ask.title }), asked)
}

/** A question or a blocker that a person answers in words, as opposed to something that they grant. */
export function isQuestionInWords({ kind, cause }: Ask): boolean {
  return kind === 'question' || (kind === 'blocked' && cause.type === 'agent')
}
