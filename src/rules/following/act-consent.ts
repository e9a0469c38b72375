import { record } from '../change.ts'
import {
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
import type { Task, TaskChange } from '../tasks/task.ts'
import { headline, text, verbatim } from '../text/text.ts'
import { type PersonsWords, requireQuoted } from './evidence.ts'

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
