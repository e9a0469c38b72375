import { askedWords } from '../asks/ask.ts'
import { forgetDialogIfSettled } from '../asks/dialog-endings.ts'
import { pendingDialogOf } from '../asks/dialogs.ts'
import { endAsk } from '../asks/lifecycle.ts'
import { record } from '../change.ts'
import {
  findQuote,
  isHedged,
  isPlainOrder,
  isQuestion,
  isRefusal,
  mentions,
  namesOf,
  singlesOut,
  speaksOf,
} from '../consent/index.ts'
import { allowOnce, type GuardedRun } from '../guard/acts.ts'
import { tellFromVigie } from '../messages/queue.ts'
import { Refusal } from '../refusal.ts'
import { isBlocking, type Task, type TaskChange } from '../tasks/task.ts'
import { headline, text, verbatim } from '../text/text.ts'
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
function requireQuoted(quote: string, written: PersonsWords[], since: number): PersonsWords {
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

/**
 * A merge or deployment whose ask has not shown yet turns out to have been allowed. Nothing later is.
 * `otherTasks` names those that a message in the chat could have meant instead.
 */
export function allowOnWords(
  change: TaskChange,
  ref: string,
  quote: string,
  written: PersonsWords[],
  otherTasks: string[],
): void {
  const task = change.unit
  const { following } = task
  const run = following.withheld.find((one) => one.ref === ref)
  if (!run) throw new Refusal('conflict', 'act_not_withheld')
  const words = requireQuoted(quote, written, consentCountsFrom(task))
  if (!isAbout(task, words, otherTasks)) throw new Refusal('forbidden', 'evidence_about_another')
  if (!run.acts.every((act) => isPlainOrder(words.text, act))) throw new Refusal('forbidden', 'act_consent_unclear')
  if (mayBeTakenBack(task, words, run, written)) throw new Refusal('forbidden', 'act_consent_overtaken')
  const spent = run.acts.map((act) => `${words.at} ${act}`)
  if (spent.some((key) => following.spentConsents.includes(key))) throw new Refusal('forbidden', 'act_consent_spent')
  following.spentConsents.push(...spent)
  following.withheld = following.withheld.filter((other) => other !== run)
  record(change, text('journal_manager_found_consent', { command: headline(run.line) }), verbatim(words.text))
  if (!run.held) return
  allowOnce(change, run.line)
  tellFromVigie(change, {
    purpose: 'answer',
    body: text('tell_act_covered', { command: run.line, writtenAt: words.at }),
  })
}

/** What they allowed before they denied a command does not allow its next try. */
function consentCountsFrom({ createdAt, following }: Task): number {
  return following.deniedAt ?? createdAt
}

function isAbout(task: Task, { where, text: said }: PersonsWords, otherTasks: string[]): boolean {
  return where !== 'chat' || singlesOut(said, namesOf(task), otherTasks)
}

/** The chat is about every task, so there a misgiving must speak of the act or the task, or follow the consent at once. */
function mayBeTakenBack(task: Task, consent: PersonsWords, { acts }: GuardedRun, written: PersonsWords[]): boolean {
  const since = written.filter(({ at }) => at > consent.at)
  const next = consent.where === 'chat' ? since.find(({ where }) => where === 'chat') : undefined
  return since.some((later) => {
    const { where, text: said } = later
    if (!isHedged(said) && !isRefusal(said)) return false
    if (where !== 'chat' || acts.some((act) => speaksOf(said, act))) return true
    return !isQuestion(said) && (later === next || mentions(said, namesOf(task)))
  })
}

/** Whether any message could allow this act, were the manager to quote it. */
export function mayHoldConsent(task: Task, ref: string, written: PersonsWords[]): boolean {
  const acts = task.following.withheld.find((run) => run.ref === ref)?.acts ?? []
  return written.some(
    (words) =>
      words.at > consentCountsFrom(task) &&
      acts.every((act) => isPlainOrder(words.text, act)) &&
      isAbout(task, words, []),
  )
}
