import { answerTaskAsk } from '../asks/answers.ts'
import { type Ask, type AskEnding, askedWords, isOpen, type Joiner } from '../asks/ask.ts'
import { takeBackNotice } from '../asks/lifecycle.ts'
import { offerOf } from '../asks/offers.ts'
import { actingAs, record } from '../change.ts'
import { Refusal } from '../refusal.ts'
import type { Task, TaskChange } from '../tasks/task.ts'
import { type Text, text } from '../text/text.ts'
import { inWords } from '../text/words.ts'
import { isQuestionInWords, requireOpenAsk } from './questions.ts'

function requireJoinable(ask: Ask, task: Task): void {
  if (!isQuestionInWords(ask) || ask.joinedTo || offerOf(ask, task).reply !== 'answer')
    throw new Refusal('conflict', 'join_not_a_question', { id: ask.id })
}

/** The ask stays open on its own task, where it can still be answered, and leaves the inbox. */
export function joinQuestion(change: TaskChange, id: string, host: { task: Task; ask: Ask }): Joiner {
  const task = change.unit
  const ask = requireOpenAsk(change, id)
  if (host.task.id === task.id || host.task.owner !== task.owner) throw new Refusal('conflict', 'join_other_task')
  if (ask.joiners?.length) throw new Refusal('conflict', 'join_has_joiners')
  requireJoinable(ask, task)
  ask.joinedTo = { taskId: host.task.id, askId: host.ask.id, name: host.task.title }
  // One that joins as it is raised is no news.
  if (takeBackNotice(change, ask)) ask.announceAt = change.now
  record(change, text('journal_manager_joined', { title: ask.title, name: host.task.title }), askedWords(host.ask))
  return { taskId: task.id, askId: ask.id, name: task.title, question: askedWords(ask) }
}

/** Its version rises, since an answer now goes further than the one that a person may be about to give. */
export function takeJoiner(change: TaskChange, id: string, joiner: Joiner): void {
  const ask = requireOpenAsk(change, id)
  requireJoinable(ask, change.unit)
  Object.assign(ask, { joiners: [...(ask.joiners ?? []), joiner], version: ask.version + 1 })
  record(change, text('journal_manager_took_joiner', { title: ask.title, name: joiner.name }), joiner.question)
}

export function dropJoiner({ unit }: TaskChange, id: string, joinerId: string): void {
  const ask = unit.asks.find((one) => one.id === id)
  if (ask?.joiners) ask.joiners = ask.joiners.filter(({ askId }) => askId !== joinerId)
}

/** A closing that quotes the terminal holds the person's answer in their own whole message. */
function answerIn({ answer, closedBy, channel, evidence }: AskEnding): string | null {
  const wasTyped = closedBy?.rule === 'persons_words' && channel === 'terminal' && evidence
  return wasTyped ? inWords(evidence) : answer
}

/** The question that this task had joined has ended or changed. With no answer, its own is back in the inbox. */
export function leaveQuestion(change: TaskChange, id: string, host: Ask): void {
  const task = change.unit
  const ask = task.asks.find((one) => one.id === id && isOpen(one) && one.joinedTo?.askId === host.id)
  if (!ask) return
  delete ask.joinedTo
  const given = host.ending && answerIn(host.ending)
  if (!given || offerOf(ask, task).reply !== 'answer') {
    record(change, text('journal_join_undone', { title: ask.title }))
    return
  }
  const question: Text = askedWords(host)
  const isSame = inWords(question) === inWords(askedWords(ask))
  const answer = isSame ? given : inWords(text('tell_joined_answer', { answer: given, question }))
  const person =
    host.ending?.actor.kind === 'person' ? host.ending.actor : ({ kind: 'person', id: task.owner } as const)
  answerTaskAsk(actingAs(change, person), { askId: id, version: ask.version, answer, asText: true, joined: host })
}

/** A person sees everywhere that their answer goes, and to which words. */
export function textWithJoiners({ title, text: own, joiners = [] }: Ask): Text | null {
  if (joiners.length === 0) return own
  const items = joiners.map(({ name, question }) => text('ask_joiner', { name, question }))
  const also = text('ask_also_answers', { items })
  return own && inWords(own).trim() !== inWords(title) ? text('ask_with_joiners', { asked: own, also }) : also
}
