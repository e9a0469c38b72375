import { retryCertification } from '../certificates/certification.ts'
import type { Change } from '../change.ts'
import { personRetried } from '../goals/attempts.ts'
import { answerDeployAsk } from '../guard/acts.ts'
import { withdrawPointless } from '../messages/queue.ts'
import { moreFeedbackRounds } from '../prs/feedback.ts'
import { giveUpPublishing, publish } from '../prs/linking.ts'
import { closePr, requestMerge } from '../prs/prs.ts'
import { isOfReplacedPr } from '../prs/replaced.ts'
import { Refusal } from '../refusal.ts'
import { tryAgainAfterFailure } from '../tasks/api-failure.ts'
import { declineBudget, raiseBudget } from '../tasks/budget.ts'
import { stopWaitingFor } from '../tasks/dependencies.ts'
import { abandonTask } from '../tasks/ending.ts'
import { retryLaunch } from '../tasks/launch.ts'
import { acceptTask, requestChanges, tellAgent } from '../tasks/person.ts'
import { closeSession } from '../tasks/session.ts'
import { isBlocking, type TaskChange } from '../tasks/task.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import { type Ask, askedWords, type ClosingRule } from './ask.ts'
import { forgetDialogIfSettled } from './dialog-endings.ts'
import { answerDialog, pendingDialogOf } from './dialogs.ts'
import { askAsSeen, endAsk, endByClick, reopenAsk, type Via } from './lifecycle.ts'
import { isMistakenYes, type Offer, offerOf, type Verb } from './offers.ts'

export interface Answer {
  askId: string
  version: number
  answer: string
  /** It was written as a reply, so it is no verb even if it reads like one. */
  asText?: boolean
  /** Where it was given, if not on its card, and the person's words that show it. */
  via?: Via | undefined
  /** The question of another task, which this one had joined, and where the answer was given. */
  joined?: Ask
}

/** Ends the ask with a person's answer, once it is known to be one that the ask takes. */
export function takeAnswer(
  change: Change,
  offerOn: (ask: Ask) => Offer,
  given: Answer,
): { ask: Ask; verb: Verb | null } {
  const ask = askAsSeen(change, given.askId, given.version)
  const { verbs, reply, terminal } = offerOn(ask)
  const verb = (given.asText ? [] : verbs).find((candidate) => candidate === given.answer.trim().toLowerCase()) ?? null
  if (!verb && (!reply || (!given.asText && isMistakenYes(reply, given.answer)))) {
    if (terminal) throw new Refusal('conflict', 'ask_in_terminal')
    if (verbs.length === 0) throw new Refusal('conflict', 'ask_close_only')
    throw new Refusal('invalid', 'ask_unknown_answer', { answers: verbs.join(', ') })
  }
  if (given.joined) {
    const ending = { why: text('ended_joined'), evidence: askedWords(given.joined), closedBy: null }
    endAsk(change, ask, { channel: 'card', answer: given.answer, ...ending })
  } else endByClick(change, ask, verb ?? given.answer, given.via)
  return { ask, verb }
}

function answerAsMessage(ask: Ask, verb: Verb | null, answer: string): Text {
  const params = { question: (ask.original ?? ask).title, command: ask.text ?? ask.title, answer: verbatim(answer) }
  if (verb === 'approve') return text('tell_plan_approved')
  if (verb === 'allow' || verb === 'deny') return text(`tell_permission_${verb}`, params)
  if (ask.source !== 'agent') return text('tell_answer_to_vigie', params)
  return text(verb === 'retry' ? 'tell_blocker_retry' : 'tell_answer', params)
}

function handToAgent(change: TaskChange, ask: Ask, verb: Verb | null, answer: string): void {
  const pending = pendingDialogOf(change.unit, ask)
  if (pending && isBlocking(pending)) {
    answerDialog(change, pending, ask, verb, answer)
    return
  }
  if (pending) forgetDialogIfSettled(change, pending)
  withdrawPointless(change, text('withdrawn_answered_again'), ({ askId }) => askId === ask.id)
  tellAgent(change, answerAsMessage(ask, verb, answer), ask.id)
}

export function answerTaskAsk(change: TaskChange, given: Answer): void {
  const { ask, verb } = takeAnswer(change, (seen) => offerOf(seen, change.unit), given)
  const { cause } = ask
  if (cause.type === 'agent' || cause.type === 'dialog') handToAgent(change, ask, verb, given.answer)
  else if (verb === 'abandon') abandonTask(change)
  else if (verb === 'accept') acceptTask(change)
  else if (cause.type === 'review') requestChanges(change, given.answer)
  else if (cause.type === 'pr') requestMerge(change, cause.pr, ask)
  else if (cause.type === 'act') answerDeployAsk(change, ask, verb === 'allow', verb ? null : given.answer)
  else if (cause.type === 'feedback') moreFeedbackRounds(change, cause.pr, verb ? null : given.answer)
  else if (cause.type === 'publish') publish(change)
  else if (cause.type === 'attempts') personRetried(change, verb ? null : given.answer)
  else if (cause.type === 'dependency') stopWaitingFor(change, cause.task)
  else if (cause.type === 'budget') raiseBudget(change)
  else if (cause.type === 'refusals') retryCertification(change, verb ? null : given.answer)
  else if (verb === null) tellAgent(change, verbatim(given.answer))
  else if (cause.type === 'api_failure') tryAgainAfterFailure(change)
  else {
    closeSession(change, { why: text('closed_stopped'), lost: false })
    retryLaunch(change)
  }
}

/** Closing a merge ask closes its PR: an open one always has its ask. */
export function closeTaskAsk(change: TaskChange, askId: string, version: number): void {
  const ask = askAsSeen(change, askId, version)
  endByClick(change, ask, null)
  if (ask.cause.type === 'pr') closePr(change, ask.cause.pr)
  if (ask.cause.type === 'publish') giveUpPublishing(change)
  if (ask.cause.type === 'budget') declineBudget(change)
  const pending = pendingDialogOf(change.unit, ask)
  // The dialog's other questions must still be able to reach the agent.
  if (pending && isBlocking(pending) && !pending.terminalOnly && pending.answers.length > 1) {
    answerDialog(change, pending, ask, null, '(no answer)')
  }
}

export function reopenTaskAsk(change: TaskChange, askId: string, version: number): ClosingRule | null {
  const ask = change.unit.asks.find(({ id }) => id === askId)
  if (ask && isOfReplacedPr(change.unit, ask)) throw new Refusal('conflict', 'ask_pr_replaced')
  return reopenAsk(change, askId, version)
}
