import { who } from '../actor.ts'
import type { Ask } from '../asks/ask.ts'
import { raiseAsk } from '../asks/lifecycle.ts'
import { CLOSE_ONLY, type Offer, offer, type Verb } from '../asks/offers.ts'
import { MANAGERS_QUESTION } from '../following/questions.ts'
import { shortHash } from '../prs/pr.ts'
import { Refusal } from '../refusal.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import { raiseBudget } from './budget.ts'
import { completeGoal, reopenGoal } from './completion.ts'
import { addEvent } from './events.ts'
import { type Goal, type GoalChange, requireUnfinished, unmergedPrOf } from './goal.ts'
import { CONTROLS, type Control, controlConfirmation, controlGoal, controlsOf } from './lifecycle.ts'
import { requestMerge } from './pr.ts'
import { about, topicOf } from './topics.ts'

const ANSWERS_KEPT = 50

/** The chat cannot pause, resume or abort. It can only put this to a person. */
export function askToConfirm(change: GoalChange, control: Control, reason: string): Ask {
  const goal = change.unit
  requireUnfinished(goal)
  if (!controlsOf(goal).includes(control))
    throw new Refusal('conflict', control === 'pause' ? 'goal_paused' : 'goal_not_paused')
  if (control === 'abort' && reason.trim() === '') throw new Refusal('invalid', 'goal_abort_needs_reason')
  const what = controlConfirmation(goal, control)
  return raiseAsk(change, {
    kind: 'confirm',
    ref: control,
    cause: about('control'),
    source: 'manager',
    title: text(`ask_goal_${control}`),
    text: control === 'abort' ? text('ask_goal_abort_text', { what, reason }) : what,
  })
}

/** Read from the present state, so that a reopened ask never offers what can no longer be done. */
export function goalOffer(ask: Ask, goal: Goal): Offer {
  if (goal.ending) return CLOSE_ONLY
  switch (topicOf(ask)) {
    case MANAGERS_QUESTION:
      return offer([], 'answer')
    case 'control':
      return controlsOf(goal).some((control) => control === ask.ref) ? offer(['approve', 'deny']) : CLOSE_ONLY
    case 'merge':
      return goal.pr?.state === 'open' ? offer(['merge'], goal.completion && 'request_changes') : CLOSE_ONLY
    case 'draft':
      return goal.completion ? offer([], 'request_changes') : CLOSE_ONLY
    case 'review':
      return goal.completion ? offer(['accept'], 'request_changes') : CLOSE_ONLY
    case 'publish':
      return goal.publishing ? offer(['retry'], 'request_changes') : CLOSE_ONLY
    case 'branch':
      return offer(['retry'])
    case 'stalled':
      return offer(['retry'], 'tell')
    case 'feedback':
      return unmergedPrOf(goal) ? offer(['retry'], 'tell') : CLOSE_ONLY
    default:
      return goal.overBudget === null ? CLOSE_ONLY : offer(['continue'])
  }
}

export function goalConfirmation(verb: Verb, _ask: Ask, { pr, branch, target }: Goal): Text | null {
  return verb === 'merge' && pr ? text('confirm_merge', { head: shortHash(pr.head), branch, base: target }) : null
}

function questionEnded(change: GoalChange, { id, title, text: whole, askedAt }: Ask, answer: string | null): void {
  const question = whole ?? title
  if (answer === null) return addEvent(change, text('goal_event_question_closed', { id }), { data: question })
  change.unit.answers = [...change.unit.answers, { question, answer, askedAt, at: change.now }].slice(-ANSWERS_KEPT)
  addEvent(change, text('goal_event_answered', { id }), { data: question, said: answer })
}

/** With no words, the person closed the ask. What they have once turned down is never merged without them. */
function sendBack(change: GoalChange, words: string | null): void {
  change.unit.mainMerge = 'approve'
  reopenGoal(change, words === null ? text('ended_closed_by_person', { who: who(change.actor) }) : verbatim(words))
  addEvent(change, text(words === null ? 'goal_event_not_accepted' : 'goal_event_changes'), { said: words })
}

/** Closing a merge ask closes its PR: an open one always has its ask. */
function closePr(change: GoalChange, ask: Ask): void {
  const pr = unmergedPrOf(change.unit)
  if (pr?.state !== 'open') return
  pr.closing = true
  ask.held = 'provisional'
  change.effects.add('goal_pr')
}

function moreRounds(change: GoalChange, ask: Ask, said: string | null): void {
  if (change.unit.pr) change.unit.pr.rounds = 1
  addEvent(change, text('goal_event_pr_troubles'), { data: ask.text, said })
}

function stallAnswered(change: GoalChange, verb: Verb | null, said: string | null): void {
  change.unit.idle = null
  if (verb || said) addEvent(change, text('goal_overdue_idle'), { said })
}

export function goalAskEnded(change: GoalChange, ask: Ask, verb: Verb | null): void {
  const topic = topicOf(ask)
  const words = verb ? null : (ask.ending?.answer ?? null)
  const control = CONTROLS.find((known) => known === ask.ref)
  if (change.unit.ending) return
  if (topic === MANAGERS_QUESTION) questionEnded(change, ask, words)
  else if (topic === 'stalled') stallAnswered(change, verb, words)
  else if (verb === 'approve' && control) controlGoal(change, control, String(ask.text?.params.reason ?? ''))
  else if (verb === 'merge') requestMerge(change, ask)
  else if (verb === 'accept') completeGoal(change, text('why_goal_accepted'))
  else if (verb === 'continue') raiseBudget(change)
  else if (topic === 'feedback' && (verb || words)) moreRounds(change, ask, words)
  else if (verb === 'retry') change.effects.add(topic === 'branch' ? 'integrate' : 'goal_pr')
  else if (topic === 'merge' && words === null) closePr(change, ask)
  else if (topic === 'merge' || (change.unit.completion && ['draft', 'review', 'publish'].includes(topic ?? '')))
    sendBack(change, words)
}
