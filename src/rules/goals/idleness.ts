import { fingerprint } from '../asks/fingerprint.ts'
import { raiseAsk } from '../asks/lifecycle.ts'
import { text } from '../text/text.ts'
import type { Goal, GoalChange } from './goal.ts'
import type { GoalTask } from './membership.ts'
import { about, topicGone } from './topics.ts'

/** An unfinished goal with nothing running and no open ask, as a patrol found it. */
export interface Idleness {
  /** Changes with anything that the manager could act on. */
  state: string
  /** A task only waits for a slot or to be run, so nothing is owed by the manager. */
  isWaiting: boolean
}

export function idlenessOf({ eventCount }: Goal, tasks: GoalTask[]): Idleness {
  const facts = tasks.map(({ id, attempt, session, ending, waitingFor }) => [
    ...[id, attempt, session.phase],
    ...[ending?.kind, waitingFor.length],
  ])
  return {
    state: fingerprint(JSON.stringify([eventCount, facts])),
    isWaiting: tasks.some(({ session, waitingFor }) => session.phase === 'queued' && waitingFor.length === 0),
  }
}

function patrolsOn({ idle }: Goal, { state }: Idleness): number {
  return idle?.state === state ? idle.patrols : 0
}

export function isKnownWait(goal: Goal, idleness: Idleness): boolean {
  return idleness.isWaiting && patrolsOn(goal, idleness) > 0
}

/** A manager that keeps leaving the goal where it stands is not called for ever: a person is asked. */
export function idlePatrolEnded(change: GoalChange, idleness: Idleness): void {
  const { unit: goal, policy } = change
  goal.idle = { state: idleness.state, patrols: patrolsOn(goal, idleness) + 1 }
  if (idleness.isWaiting || goal.idle.patrols < policy.goalAttempts) return
  raiseAsk(change, { kind: 'blocked', ref: 'stalled', cause: about('stalled'), title: text('ask_goal_stalled') })
}

export function goalMovedOn(change: GoalChange): void {
  topicGone(change, 'stalled', text('ended_goal_moved_on'))
}
