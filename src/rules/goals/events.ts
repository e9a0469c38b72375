import { fingerprint } from '../asks/fingerprint.ts'
import { record } from '../change.ts'
import { Refusal } from '../refusal.ts'
import type { Task } from '../tasks/task.ts'
import { withoutSecrets } from '../text/secrets.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import { reopenGoal } from './completion.ts'
import { type GoalChange, type GoalEvent, requireUnfinished } from './goal.ts'
import { goalMovedOn } from './idleness.ts'
import { failedAttempts, type GoalTask, goesToGoal, isGoalTask, type Stop } from './membership.ts'

/** The work log keeps what is dropped, and the state is always read afresh. */
const EVENTS_KEPT = 500
const ACTS_PER_BATCH = 200

export function addEvent(change: GoalChange, what: Text, rest: Partial<Pick<GoalEvent, 'data' | 'said'>> = {}): void {
  const goal = change.unit
  if (goal.ending) return
  const data = rest.data ? withoutSecrets(rest.data) : null
  const event = { number: ++goal.eventCount, at: change.now, what, data, said: rest.said ?? null, failed: false }
  goal.events = [...goal.events, event].slice(-EVENTS_KEPT)
}

/** False for what was already done for the pending events. It also bounds what a manager that loops can do. */
export function isNewAct({ unit: goal }: GoalChange, ...parts: string[]): boolean {
  const act = fingerprint(parts.join(' '))
  if (goal.acts.includes(act)) return false
  if (goal.acts.length >= ACTS_PER_BATCH) throw new Refusal('forbidden', 'goal_too_many_acts')
  goal.acts.push(act)
  return true
}

/** A note from the chat is the model's wording, so it reaches the goal's manager as data. */
export function addNote(change: GoalChange, words: string, from: 'person' | 'chat'): void {
  requireUnfinished(change.unit)
  record(change, text(`goal_log_note_${from}`), verbatim(words))
  addEvent(change, text(`goal_event_note_${from}`), from === 'person' ? { said: words } : { data: verbatim(words) })
}

function reportStop(change: GoalChange, task: GoalTask, { cause, attempt, why }: Stop): void {
  const { id, title, goal } = task
  const step = task.checkpoints.find((checkpoint) => checkpoint.attempt === attempt)?.step ?? text('goal_unknown')
  const failures = failedAttempts(goal)
  const isSpent = failures >= change.policy.goalAttempts
  const next = text(`goal_next_${cause === 'person' ? 'person' : isSpent ? 'spent' : 'choose'}`)
  const params = { id, attempt, cause: text(`goal_cause_${cause}`), failures }
  record(change, text('goal_log_attempt_stopped', { ...params, title }), why)
  addEvent(change, text('goal_event_attempt_stopped', { ...params, next }), {
    data: text('goal_stop_report', { why, step }),
  })
}

function taskEnded(change: GoalChange, { id, title, ending, finish, goal }: GoalTask): void {
  if (!ending || goal.removed) return
  record(change, text(`goal_log_task_${ending.kind}`, { title, why: ending.why }))
  addEvent(change, text(`goal_event_task_${ending.kind}`, { id }), {
    data: text('paragraphs', { first: ending.why, second: finish?.summary ?? '' }),
  })
}

/** Whether `taskChanged` has anything to do, so that most changes of a task do not read its goal. */
export function concernsGoal(before: Task | null, after: Task): boolean {
  const facts = (task: Task): string =>
    JSON.stringify([task.tokens, task.ending?.at, task.revisit !== null, task.goal?.stop?.at, task.goal?.integrating])
  return after.goal !== null && (before === null || facts(before) !== facts(after))
}

/** What a change of one of its tasks means for the goal. */
export function taskChanged(change: GoalChange, before: Task | null, after: Task): void {
  const goal = change.unit
  goal.tokens.tasks += after.tokens - (before?.tokens ?? 0)
  if (goal.ending || !isGoalTask(after)) return
  goalMovedOn(change)
  if (!before) record(change, text('goal_log_task_added', { title: after.title }), verbatim(after.id))
  if (!before && change.actor.kind === 'person') goal.hasNews = true
  if (!after.ending && !after.revisit && goesToGoal(after)) reopenGoal(change, text('goal_reopened_by_task'))
  const { stop, integrating } = after.goal
  if (stop && stop.at !== before?.goal?.stop?.at) reportStop(change, after, stop)
  if (integrating) change.effects.add('integrate')
  if (!before?.ending && !before?.revisit) taskEnded(change, after)
  // Its end may be what brings a merged PR's work into the target.
  if (after.ending && goal.pr?.state === 'merged') change.effects.add('goal_pr')
}
