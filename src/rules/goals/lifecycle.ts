import { closeByFact, openAsks } from '../asks/lifecycle.ts'
import { record } from '../change.ts'
import { Refusal } from '../refusal.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import { addEvent } from './events.ts'
import { type Goal, type GoalChange, type GoalChoices, type GoalTerms, requireUnfinished } from './goal.ts'

export const CONTROLS = ['pause', 'resume', 'abort'] as const

export type Control = (typeof CONTROLS)[number]

export type Registration = GoalTerms &
  GoalChoices &
  Pick<Goal, 'id' | 'owner' | 'host' | 'root' | 'branch' | 'baseCommit'>

export function blankGoal(registration: Registration, now: number): Goal {
  return {
    ...registration,
    askCount: 0,
    asks: [],
    createdAt: now,
    head: registration.baseCommit,
    integratedHead: registration.baseCommit,
    progress: 'open',
    execution: 'active',
    ending: null,
    eventCount: 0,
    events: [],
    turnSince: null,
    acts: [],
    hasNews: false,
    workedAt: null,
    patrol: { endedAt: null, due: false },
    idle: null,
    answers: [],
    verified: null,
    completion: null,
    publishing: false,
    pr: null,
    forgeProblem: null,
    tokens: { tasks: 0, manager: 0 },
    budgetRaises: 0,
    overBudget: null,
  }
}

export function registerGoal(change: GoalChange): void {
  if (change.actor.kind !== 'person') throw new Refusal('forbidden', 'goal_is_a_persons')
  const { branch, target, baseCommit } = change.unit
  record(change, text('goal_log_registered', { branch, target }), verbatim(baseCommit))
  addEvent(change, text('goal_event_registered'))
  change.effects.add('integrate')
}

export function endGoal(change: GoalChange, why: Text): void {
  const goal = change.unit
  Object.assign(goal, { ending: { at: change.now, why }, events: [], acts: [], publishing: false, forgeProblem: null })
  goal.patrol.due = false
  const ended = text(goal.execution === 'aborted' ? 'ended_goal_aborted' : 'ended_goal_completed')
  closeByFact(change, openAsks(change), { rule: 'goal_ended', fact: String(change.now), why: ended, evidence: why })
  for (const ask of goal.asks) ask.held = null
}

export function controlsOf({ ending, execution }: Goal): Control[] {
  return ending ? [] : [execution === 'paused' ? 'resume' : 'pause', 'abort']
}

/** What a person is asked before it is done. */
export function controlConfirmation({ title, branch }: Goal, control: Control): Text {
  return text(`confirm_goal_${control}`, { title, branch })
}

/** A request for what has just been done has lost its point. */
function closeConfirmAsk(change: GoalChange, control: Control): void {
  const asks = openAsks(change).filter(({ kind, ref }) => kind === 'confirm' && ref === control)
  closeByFact(change, asks, { rule: 'cause_gone', fact: String(change.now), why: text(`goal_log_${control}`) })
}

function abortGoal(change: GoalChange, reason: string): void {
  const goal = change.unit
  if (goal.pr?.merging || goal.pr?.hosted?.enqueued) throw new Refusal('conflict', 'merge_under_way')
  if (reason.trim() === '') throw new Refusal('invalid', 'goal_abort_needs_reason')
  goal.execution = 'aborted'
  // A PR on a hosted forge is left as it is: others may be reading it.
  if (goal.pr && !goal.pr.hosted && goal.pr.state !== 'merged') goal.pr.state = 'closed'
  record(change, text('goal_log_abort'), verbatim(reason))
  endGoal(change, text('why_goal_aborted', { reason }))
}

/** Whatever was held is tried again, so that an ask which was closed on a lasting obstacle comes back. */
function takeUpAgain({ unit: goal, effects }: GoalChange): void {
  for (const event of goal.events) event.failed = false
  goal.overBudget = null
  effects.add('integrate')
  if (goal.publishing) effects.add('goal_pr')
}

/** Doing the same twice does no harm. */
export function controlGoal(change: GoalChange, control: Control, reason = ''): void {
  const goal = change.unit
  if (change.actor.kind !== 'person') throw new Refusal('forbidden', 'goal_is_a_persons')
  if (control === 'abort' && goal.execution === 'aborted') return
  requireUnfinished(goal)
  if (control === 'abort') return abortGoal(change, reason)
  if (control === 'resume') takeUpAgain(change)
  if (!controlsOf(goal).includes(control)) return
  goal.execution = control === 'pause' ? 'paused' : 'active'
  record(change, text(`goal_log_${control}`))
  closeConfirmAsk(change, control)
}
