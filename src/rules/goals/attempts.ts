import { startingPoint } from '../amendments/checkpoints.ts'
import { causeGone, forgetHeldQuestions, openAsks, raiseAsk } from '../asks/lifecycle.ts'
import { record } from '../change.ts'
import { queueMessage, tellFromVigie, withdrawPointless } from '../messages/queue.ts'
import { stopSession } from '../tasks/session.ts'
import { hasProcess, type TaskChange } from '../tasks/task.ts'
import { text, verbatim } from '../text/text.ts'
import { failedAttempts, type GoalTask, goesToGoal, type Membership, type Stop } from './membership.ts'

type Seen = Pick<Stop, 'cause' | 'why'> & { key: string }

function closedSession(change: TaskChange, { session, finish, accepted }: GoalTask): Seen | null {
  const { closing, run, stopping } = session
  if (session.phase !== 'closed' || !closing || finish || accepted) return null
  const key = `session:${run}`
  if (stopping || closing.why.code === 'closed_by_person') return { key, cause: 'person', why: closing.why }
  const [failed] = openAsks(change, 'launch')
  return failed
    ? { key, cause: 'launch', why: text('goal_stop_detailed', { why: failed.title, detail: failed.text ?? '' }) }
    : { key, cause: 'session', why: closing.why }
}

function seenStop(change: TaskChange, task: GoalTask): Seen | null {
  const { apiFailure, certificate, checkpoints } = task
  if (apiFailure && !task.finish)
    return { key: `api:${apiFailure.at}`, cause: 'api_failure', why: checkpoints.at(-1)?.why ?? text('goal_stop_api') }
  if (task.refusals >= change.policy.refusalsInARow && !task.finish) {
    const items = certificate?.checks.filter(({ result }) => result === 'failed').map(({ detail }) => detail) ?? []
    return { key: `refused:${task.round}`, cause: 'refused', why: text('goal_stop_refused', { items }) }
  }
  return closedSession(change, task)
}

export function hasFailedTooOften({ unit, policy }: TaskChange): boolean {
  return unit.goal !== null && failedAttempts(unit.goal) >= policy.goalAttempts
}

/** From here only a person gives the task another attempt. */
export function stopForPerson(change: TaskChange, goal: Membership, stop: Stop): void {
  const task = change.unit
  stop.managerUntil = null
  causeGone(change, 'launch', text('ended_attempts_spent'))
  if (task.session.closing) task.session.closing.lost = false
  if (hasProcess(task)) stopSession(change)
  const title = text(goal.inherited ? 'ask_attempts_inherited' : 'ask_attempts_spent', { count: failedAttempts(goal) })
  raiseAsk(change, { kind: 'blocked', ref: 'attempts', cause: { type: 'attempts' }, title, text: stop.why })
}

export function attemptStopped(
  change: TaskChange,
  goal: Membership,
  { cause, why }: Pick<Stop, 'cause' | 'why'>,
): void {
  const task = change.unit
  goal.stop = { cause, why, attempt: task.attempt, at: change.now, managerUntil: null }
  if (cause === 'person') return
  goal.failures += 1
  goal.failedAt ??= change.now
  record(change, text('journal_attempt_failed', { attempt: task.attempt }), why)
  if (hasFailedTooOften(change)) stopForPerson(change, goal, goal.stop)
  else goal.stop.managerUntil = change.now + change.policy.recoverWithinMs
}

/** The next attempt goes on in the same conversation, unless it is given another prompt or another branch. */
export function nextAttempt(change: TaskChange, goal: Membership, restart: NonNullable<Membership['restart']>): void {
  const task = change.unit
  const why = text('ended_next_attempt')
  const note = text('tell_next_attempt', { why: goal.stop?.why ?? '', note: restart.note ?? '' })
  for (const cause of ['attempts', 'api_failure', 'refusals', 'launch'] as const) causeGone(change, cause, why)
  Object.assign(task, { attempt: task.attempt + 1, refusals: 0, apiFailure: null, certificate: null })
  goal.stop = null
  record(change, text('journal_next_attempt', { attempt: task.attempt }), restart.note)
  const canGoOn = task.session.phase === 'running' && !task.session.stopping && task.session.absentSince === null
  if (canGoOn && goal.released && restart.prompt === null && !restart.afresh) {
    tellFromVigie(change, { purpose: 'nudge', body: note })
    return
  }
  goal.restart = { ...restart, note }
  if (task.session.phase !== 'closed') stopSession(change)
}

function moveToNewBranch(change: TaskChange): void {
  const { workplace, attempt } = change.unit
  if (workplace.state === 'planned') return
  record(change, text('journal_branch_left', { branch: workplace.branch ?? '', path: workplace.path }))
  workplace.earlier = [...(workplace.earlier ?? []), { path: workplace.path, branch: workplace.branch ?? '' }]
  const renamed = (name: string): string => `${name.replace(/\.\d+$/, '')}.${attempt}`
  const place = { path: renamed(workplace.path), branch: renamed(workplace.branch ?? '') }
  Object.assign(workplace, place, { state: 'planned', baseCommit: null })
  Object.assign(change.unit, { checkpoints: [], head: null })
}

function startOver(change: TaskChange, prompt: string): void {
  const task = change.unit
  const why = text('ended_next_attempt')
  withdrawPointless(change, why, ({ purpose }) => ['prompt', 'nudge', 'verdict'].includes(purpose))
  forgetHeldQuestions(task)
  Object.assign(task, { prompt, conversation: null, steps: [], milestone: null })
  const parts = [verbatim(prompt), ...startingPoint(task)]
  const body = parts.reduce((first, second) => text('paragraphs', { first, second }))
  const message = queueMessage(change, { purpose: 'prompt', body })
  task.messages = [message, ...task.messages.filter((other) => other !== message)]
}

function requeue(
  change: TaskChange,
  goal: Membership,
  { prompt, note, afresh }: NonNullable<Membership['restart']>,
): void {
  const task = change.unit
  goal.restart = null
  Object.assign(task.session, { phase: 'queued', since: change.now, stopping: false, run: task.session.run + 1 })
  if (task.session.closing) task.session.closing.lost = false
  if (afresh) moveToNewBranch(change)
  if (prompt !== null || afresh) startOver(change, prompt ?? task.prompt)
  else if (note && task.workplace.state !== 'planned') tellFromVigie(change, { purpose: 'nudge', body: note })
}

/** A person's answer to the ask about failed attempts, which gives the task as many again. */
export function personRetried(change: TaskChange, advice: string | null): void {
  const { goal } = change.unit
  if (!goal?.stop) return
  Object.assign(goal, { failures: 0, inherited: 0, released: true })
  delete goal.failedAt
  nextAttempt(change, goal, { prompt: null, note: advice === null ? null : verbatim(advice), afresh: false })
}

/** Whether the agent is at work again by some other way, such as a person's Resume. */
function hasGoneOn(task: GoalTask, { cause, at, attempt }: Stop, seen: Seen | null): boolean {
  if (task.finish || task.accepted || task.attempt !== attempt) return true
  if (seen || task.session.stopping) return false
  return cause !== 'integration' || task.session.since > at || task.attendedAt > at
}

/** Reads from the task's state whether its attempt has stopped, or is going again. */
export function followAttempt(change: TaskChange): void {
  const task = change.unit
  if (!task.goal) return
  if (task.ending || !goesToGoal(task)) {
    Object.assign(task.goal, { stop: null, restart: null })
    return
  }
  const { goal } = task
  if (goal.restart && task.session.phase === 'closed') requeue(change, goal, goal.restart)
  if (goal.restart) return
  const seen = seenStop(change, task)
  if (goal.stop && hasGoneOn(task, goal.stop, seen)) {
    goal.stop = null
    causeGone(change, 'attempts', text('ended_agent_working'))
  }
  if (!seen || seen.key === goal.counted) return
  goal.counted = seen.key
  // A stopped attempt fails once. A person who then ends its session still has the last word.
  if (goal.stop && (seen.cause !== 'person' || hasFailedTooOften(change))) return
  attemptStopped(change, goal, seen)
}
