import { SERVER } from '../actor.ts'
import { followAmendments } from '../amendments/amendments.ts'
import { isOpen } from '../asks/ask.ts'
import { raiseDialogAsks, replyHadNoEffect } from '../asks/dialogs.ts'
import { expire, remind } from '../asks/due.ts'
import { beginCertification, recertifyAt } from '../certificates/certification.ts'
import { actingAs } from '../change.ts'
import { followEvents } from '../following/events.ts'
import { cappedUntil } from '../following/following.ts'
import { followHeldNotices } from '../following/held-notices.ts'
import { nudgesAskDueAt, raiseNudgesAsk } from '../following/nudges.ts'
import { followPlan } from '../following/plans.ts'
import { followAttempt } from '../goals/attempts.ts'
import { followIntegration } from '../goals/integration.ts'
import { handOverAt, handOverToPerson } from '../goals/recovery.ts'
import { timeSteps } from '../goals/step-times.ts'
import { showWithheld } from '../guard/acts.ts'
import { explainWaiting, nextProofDueAt, nextToSend, notesToLeave } from '../messages/delivery.ts'
import { feedbackDueAt, passOnFeedback } from '../prs/feedback.ts'
import { followPublishing } from '../prs/linking.ts'
import { text } from '../text/text.ts'
import { resumeAtReset, resumeAtResetDueAt } from './api-failure.ts'
import { followBudget } from './budget.ts'
import { cleanUp, cleanUpDueAt } from './clean-up.ts'
import { controlAskDueAt, noteEndedAsks, raiseControlAsk, standingBackUntil } from './control.ts'
import { backToDone, endIfDone, withdrawAfterEnding } from './ending.ts'
import { labelOf, worksUntil } from './label.ts'
import { startStalled } from './launch.ts'
import { backToDoneAt } from './reopening.ts'
import { activeAt, type Task, type TaskChange } from './task.ts'

/** Something that the mere passing of time brings about. Firing must clear or postpone it. */
type Deadline = [at: number | null, fire: () => void]

function after(start: number | null, durationMs: number): number | null {
  return start === null ? null : start + durationMs
}

/** Whoever slept with the machine has not been silent, and gets some time to show it. A 0 is not a wait, and stays. */
function onceAwake({ wokeAt }: TaskChange, at: number | null, forMs: number): number | null {
  return at && wokeAt ? Math.max(at, wokeAt + forMs) : at
}

function deadlines(change: TaskChange): Deadline[] {
  const { unit: task, policy } = change
  const { session } = task
  const startedAt = session.phase === 'starting' && !session.stalled ? session.since : null
  const silence = (at: number | null, waitMs: number): number | null =>
    onceAwake(change, at, Math.min(waitMs, policy.idleAfterMs))
  const stalledAt = silence(after(startedAt, policy.startWithinMs), policy.startWithinMs)
  return [
    ...task.dialogs.map((pending): Deadline => [pending.askAt, () => raiseDialogAsks(change, pending)]),
    [stalledAt, () => startStalled(change, text('ask_not_started'), null)],
    [resumeAtResetDueAt(task, policy), () => resumeAtReset(change)],
    ...task.prs.map((pr): Deadline => [feedbackDueAt(task, pr, policy), () => passOnFeedback(change, pr)]),
    ...task.asks.filter(isOpen).flatMap((ask): Deadline[] => [
      [ask.remindAt, () => remind(change, ask)],
      [ask.dueAt, () => expire(change, ask)],
    ]),
    [silence(handOverAt(change), policy.recoverWithinMs), () => handOverToPerson(change)],
    [recertifyAt(task, policy), () => beginCertification(change)],
    [backToDoneAt(task, policy), () => backToDone(change)],
    ...task.following.withheld.map(
      (run): Deadline => [policy.manager === 'on' ? run.showAt : 0, () => showWithheld(change, run)],
    ),
    [silence(nudgesAskDueAt(task, policy), policy.idleAfterMs), () => raiseNudgesAsk(change)],
    [silence(controlAskDueAt(change), policy.controlAskAfterMs), () => raiseControlAsk(change)],
    [cleanUpDueAt(task, policy), () => cleanUp(change)],
  ]
}

/** Deadlines are read from the state, so what follows from the state alone is drawn first. */
function nextDue(change: TaskChange): Deadline | undefined {
  followPublishing(change)
  followIntegration(change)
  endIfDone(change)
  followAttempt(change)
  followBudget(change)
  followPlan(change)
  noteEndedAsks(change)
  return deadlines(change).find(([at]) => at !== null && at <= change.now)
}

function replyDueAt({ repliedAt, gone }: Task['dialogs'][number], proofWithinMs: number): number | null {
  return gone ? null : after(repliedAt, proofWithinMs)
}

/** Times at which nothing may be concluded before a fresh look at the session and its transcript. */
function looksDueAt(change: TaskChange): (number | null)[] {
  const { unit: task, policy } = change
  const replies = task.dialogs.map((pending) => replyDueAt(pending, policy.proofWithinMs))
  const proofs = [nextProofDueAt(task, policy), ...replies].map((at) => onceAwake(change, at, policy.proofWithinMs))
  return [task.session.lookAt, onceAwake(change, task.transcriptDueAt, policy.transcriptWithinMs), ...proofs]
}

/** To be applied only after a fresh look. */
export function giveUpOnReplies(change: TaskChange): void {
  for (const pending of change.unit.dialogs) {
    if ((replyDueAt(pending, change.policy.proofWithinMs) ?? Infinity) <= change.now) replyHadNoEffect(change, pending)
  }
}

function relabel({ unit: task, now, policy }: TaskChange): void {
  const [label, why] = labelOf(task, now, policy)
  const since = label === 'idle' ? activeAt(task) : label === task.status.label ? task.status.since : now
  task.status = { label, why, since }
}

/** Draws every consequence of a change and of the time. Returns when the task must next be settled. */
export function settleTask(decision: TaskChange): number | null {
  const change = actingAs(decision, SERVER)
  const { unit: task, now, policy } = change
  for (let due = nextDue(change); due; due = nextDue(change)) due[1]()
  withdrawAfterEnding(change)
  followAmendments(change)
  followEvents(change)
  followHeldNotices(change)
  timeSteps(change)
  explainWaiting(change)
  relabel(change)

  const hasNotes = task.session.phase === 'running' && notesToLeave(task).length > 0
  if (nextToSend(task, policy)) change.effects.add('deliver')
  else if (!hasNotes) change.effects.delete('deliver')
  const looks = looksDueAt(change)
  if (looks.some((at) => at !== null && at <= now)) change.effects.add('look')

  const times = [
    ...deadlines(change).map(([at]) => at),
    ...looks,
    ...task.asks.map(({ announceAt }) => announceAt ?? null),
    worksUntil(task, policy),
    standingBackUntil(task, policy),
    cappedUntil(task, now, policy),
  ]
  const ahead = times.filter((at): at is number => at !== null && at > now)
  return ahead.length > 0 ? Math.min(...ahead) : null
}
