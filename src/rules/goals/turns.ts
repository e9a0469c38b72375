import { isOpen } from '../asks/ask.ts'
import { record } from '../change.ts'
import type { Policy } from '../policy.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import { type Goal, type GoalChange, type GoalEvent, holdOf } from './goal.ts'
import { type Idleness, idlenessOf, idlePatrolEnded, isKnownWait } from './idleness.ts'
import { type GoalTask, isRunning } from './membership.ts'
import { stepSince } from './step-times.ts'

/** What one turn of the manager is for. */
export interface Agenda {
  events: GoalEvent[]
  /** Null unless it is a patrol too. */
  overdue: Text[] | null
  idleness: Idleness | null
}

export interface TurnOutcome {
  result: 'done' | 'stopped' | 'failed'
  /** The manager's last words, or why it failed. */
  words: Text | null
  hasActed: boolean
  tokens: number
}

function mayTakeTurn(goal: Goal, policy: Policy): boolean {
  return policy.manager === 'on' && holdOf(goal) === null
}

export function wantsTurn(goal: Goal, policy: Policy): boolean {
  return mayTakeTurn(goal, policy) && (goal.patrol.due || goal.events.some(({ failed }) => !failed))
}

export function patrolDueAt(goal: Goal, policy: Policy): number | null {
  if (goal.patrol.due || holdOf(goal) !== null || policy.manager === 'off') return null
  return (goal.patrol.endedAt ?? goal.createdAt) + policy.goalPatrolEveryMs
}

function overdueIdleness(goal: Goal, tasks: GoalTask[]): Idleness | null {
  const hasOpenAsk = goal.asks.some(isOpen) || tasks.some(({ status }) => status.label === 'needs_you')
  if (goal.progress !== 'open' || tasks.some(isRunning) || hasOpenAsk) return null
  const idleness = idlenessOf(goal, tasks)
  return isKnownWait(goal, idleness) ? null : idleness
}

function overdueIn({ unit: goal, now, policy }: GoalChange, tasks: GoalTask[]): Text[] {
  return [
    ...tasks
      .filter(isRunning)
      .filter((task) => now - stepSince(task) > policy.goalPatrolEveryMs)
      .map(({ id }) => text('goal_overdue_step', { id })),
    ...(goal.events.some(({ failed }) => failed) ? [text('goal_overdue_event')] : []),
    ...(overdueIdleness(goal, tasks) ? [text('goal_overdue_idle')] : []),
  ]
}

function endPatrol({ unit: goal, now }: GoalChange): void {
  goal.patrol = { endedAt: now, due: false }
}

/** Null when no model is to be called. A turn takes every pending event, so that none overtakes an earlier one. */
export function beginTurn(change: GoalChange, tasks: GoalTask[]): Agenda | null {
  const goal = change.unit
  goal.turnSince = null
  if (!wantsTurn(goal, change.policy)) return null
  const overdue = goal.patrol.due ? overdueIn(change, tasks) : null
  if (overdue?.length === 0 && goal.events.length === 0 && !goal.hasNews) {
    endPatrol(change)
    return null
  }
  Object.assign(goal, { turnSince: change.now, hasNews: false })
  return { events: structuredClone(goal.events), overdue, idleness: overdue && overdueIdleness(goal, tasks) }
}

/** The events of a turn that was stopped wait for the next one; those of one that failed, for the next patrol. */
export function endTurn(
  change: GoalChange,
  agenda: Agenda | null,
  { result, words, hasActed, tokens }: TurnOutcome,
  tasks: GoalTask[],
): void {
  const goal = change.unit
  goal.turnSince = null
  goal.tokens.manager += tokens
  if (!agenda || goal.ending) return
  const { events, overdue, idleness } = agenda
  const last = events.at(-1)?.number ?? 0
  const isOnlyPatrol = events.length === 0 && !hasActed
  if (overdue) endPatrol(change)
  if (result === 'stopped') return
  if (result === 'done') {
    Object.assign(goal, { events: goal.events.filter(({ number }) => number > last), acts: [] })
    if (idleness && idleness.state === overdueIdleness(goal, tasks)?.state) idlePatrolEnded(change, idleness)
    if (words || isOnlyPatrol) record(change, text(isOnlyPatrol ? 'goal_patrol_done' : 'goal_log_turn'), words)
    return
  }
  for (const event of goal.events) event.failed ||= event.number <= last
  record(change, text(isOnlyPatrol ? 'goal_patrol_failed' : 'goal_log_turn_failed'), words)
}

export function noteFromTurn(change: GoalChange, words: string, isPatrolOnly: boolean): void {
  record(change, text(isPatrolOnly ? 'goal_patrol_note' : 'goal_log_note_manager'), verbatim(words))
}

/** Whether a work-log entry only records a patrol. */
export function isPatrolEntry({ code }: Text): boolean {
  return code.startsWith('goal_patrol_')
}
