import { record } from '../change.ts'
import { wakeManager } from '../following/following.ts'
import { withdrawPointless } from '../messages/queue.ts'
import { personSpoke } from '../tasks/reopening.ts'
import { isBlocking, type Task, type TaskChange } from '../tasks/task.ts'
import { text, verbatim } from '../text/text.ts'
import type { Ask } from './ask.ts'
import { namedChoice } from './choices/index.ts'
import { forgetDialogIfSettled } from './dialog-endings.ts'
import { pendingDialogOf } from './dialogs.ts'
import { endAsk, openAsks } from './lifecycle.ts'

const QUOTED_CHARACTERS = 4000

function takesTypedAnswer(task: Task, ask: Ask): boolean {
  const pending = pendingDialogOf(task, ask)
  if (pending && isBlocking(pending)) return false
  return ask.kind === 'question' || (ask.kind === 'blocked' && ask.source === 'agent')
}

function closeWithChoice(change: TaskChange, ask: Ask, answer: string, at: number, words: string): void {
  const closedBy = { rule: 'typed_choice', fact: `typed_choice:${at}` } as const
  if (ask.spentFacts.includes(closedBy.fact)) return
  endAsk(change, ask, {
    channel: 'terminal',
    answer,
    why: text('ended_in_terminal'),
    evidence: verbatim(words),
    closedBy,
  })
  withdrawPointless(change, text('withdrawn_answered_elsewhere'), ({ askId }) => askId === ask.id)
  const pending = pendingDialogOf(change.unit, ask)
  if (pending) forgetDialogIfSettled(change, pending)
}

/** What a person typed to the agent closes a question only if it names one choice of one question. */
export function personTyped(change: TaskChange, at: number, words: string): void {
  const task = change.unit
  task.typedAt = Math.max(task.typedAt ?? 0, at)
  const kept = { typedAt: at, cut: +(words.length > QUOTED_CHARACTERS) }
  record(change, text('journal_typed', kept), verbatim(words.slice(0, QUOTED_CHARACTERS)))
  personSpoke(change, at)
  const stepIn = text('withdrawn_person_stepped_in')
  withdrawPointless(change, stepIn, ({ purpose, createdAt }) => purpose === 'nudge' && createdAt <= at)

  const questions = openAsks(change).filter((ask) => takesTypedAnswer(task, ask) && ask.askedAt < at)
  const matches = questions.flatMap((ask) => {
    const answer = ask.choices[namedChoice(words, ask.choices) ?? -1]
    return answer === undefined ? [] : [{ ask, answer }]
  })
  const [match] = matches
  if (match && matches.length === 1) closeWithChoice(change, match.ask, match.answer, at, words)
  else {
    for (const ask of questions) {
      ask.typedAt = at
      wakeManager(change, 'typed', ask.id)
    }
  }
}
