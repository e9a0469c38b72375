import { askedWords } from '../asks/ask.ts'
import { forgetDialogIfSettled } from '../asks/dialog-endings.ts'
import { pendingDialogOf } from '../asks/dialogs.ts'
import { endAsk } from '../asks/lifecycle.ts'
import { findQuote, mentions, namesOf } from '../consent/index.ts'
import { Refusal } from '../refusal.ts'
import { isBlocking, type TaskChange } from '../tasks/task.ts'
import { text, verbatim } from '../text/text.ts'
import { inWords } from '../text/words.ts'
import { isQuestionInWords, requireOpenAsk } from './questions.ts'

/** A whole message that the server itself saw a person write. */
export interface PersonsWords {
  /** `card` is a message sent to the agent through Vigie. */
  where: 'terminal' | 'chat' | 'card'
  at: number
  text: string
  /** Only its beginning was kept, and the rest may say otherwise. */
  cut?: boolean
}

/** The newest message since that time which holds the quote. */
export function requireQuoted(quote: string, written: PersonsWords[], since: number): PersonsWords {
  const newest = findQuote(written, quote)
  if (!newest) throw new Refusal('forbidden', 'evidence_not_found')
  if (newest.at <= since) throw new Refusal('forbidden', 'evidence_too_old', { writtenAt: newest.at, sinceAt: since })
  if (newest.cut) throw new Refusal('forbidden', 'evidence_too_long')
  return newest
}

/** It sends the agent nothing, so it is allowed wherever the manager may not act. */
export function closeOnWords(change: TaskChange, id: string, quote: string, written: PersonsWords[]): PersonsWords {
  const ask = requireOpenAsk(change, id)
  const pending = pendingDialogOf(change.unit, ask)
  if (ask.kind === 'merge' || ask.kind === 'deploy')
    throw new Refusal('forbidden', 'close_needs_fact', { kind: ask.kind })
  if (!isQuestionInWords(ask) && ask.kind !== 'control')
    throw new Refusal('forbidden', 'close_needs_click', { kind: ask.kind })
  if (pending && isBlocking(pending)) throw new Refusal('forbidden', 'close_dialog_waits')
  const words = requireQuoted(quote, written, ask.askedAt)
  // The evidence is shown on the task, where a message about something else would also be read by others.
  const about = [namesOf(change.unit), inWords(ask.title), ...ask.choices, inWords(askedWords(ask))].join('\n')
  if (words.where === 'chat' && !mentions(words.text, about)) throw new Refusal('forbidden', 'evidence_about_another')
  endAsk(change, ask, {
    channel: words.where,
    answer: null,
    why: text(`ended_read_in_${words.where}`),
    evidence: verbatim(words.text),
    closedBy: { rule: 'persons_words', fact: `persons_words:${words.at}` },
  })
  if (pending) forgetDialogIfSettled(change, pending)
  return words
}
