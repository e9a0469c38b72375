import { who } from '../actor.ts'
import { causeGone, closeByFact, forgetHeldQuestions, openAsks } from '../asks/lifecycle.ts'
import { announce, record } from '../change.ts'
import { wakeManager } from '../following/following.ts'
import { withdrawPointless } from '../messages/queue.ts'
import { isUnmerged } from '../prs/pr.ts'
import { Refusal } from '../refusal.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import { closeSession } from './session.ts'
import { type Ending, hasProcess, isAbandoned, type TaskChange } from './task.ts'

export function requireNotEnded({ unit }: TaskChange): void {
  if (unit.ending) throw new Refusal('conflict', unit.ending.kind === 'done' ? 'task_done' : 'task_abandoned')
}

function whyEnded({ kind }: Ending): Text {
  return text(kind === 'done' ? 'ended_task_done' : 'ended_task_abandoned')
}

/** Also for a message that was on its way at the end, and has since come back untaken. */
export function withdrawAfterEnding(change: TaskChange): void {
  const { ending } = change.unit
  if (ending) withdrawPointless(change, whyEnded(ending), ({ wakes }) => wakes || ending.kind === 'abandoned')
}

export function endTask(change: TaskChange, ending: Ending): void {
  const task = change.unit
  if (!task.revisit && !task.parent && !task.goal) wakeManager(change, 'end')
  Object.assign(task, { ending, revisit: null, certifying: false, cleanedUp: false, waitingFor: [], apiFailure: null })
  task.budgetAskedFor = null
  const why = whyEnded(ending)
  record(change, text(ending.kind === 'done' ? 'journal_done' : 'journal_abandoned'), ending.why)
  if (!task.endAnnounced && !task.parent && !task.readOnly) {
    const body = task.finish && verbatim(task.finish.summary)
    announce(change, { kind: 'completed', heading: text(`notice_${ending.kind}`, { why: ending.why }), body })
  }
  task.endAnnounced = true
  const closing = openAsks(change).filter(({ kind }) => kind !== 'deploy')
  closeByFact(change, closing, { rule: 'task_ended', fact: String(ending.at), why, evidence: ending.why })
  forgetHeldQuestions(task)
  if (!hasProcess(task)) closeSession(change, { why, lost: false })
  if (task.session.closing) task.session.closing.lost = false
}

export function abandonTask(change: TaskChange, why = text('why_abandoned', { who: who(change.actor) })): void {
  if (isAbandoned(change.unit)) return
  requireNotEnded(change)
  if (change.unit.prs.some(({ merging }) => merging)) throw new Refusal('conflict', 'merge_under_way')
  // A PR on a hosted forge is left as it is: others may be reading it.
  for (const pr of change.unit.prs.filter((one) => isUnmerged(one) && !one.hosted))
    Object.assign(pr, { state: 'closed', settledAt: change.now })
  endTask(change, { kind: 'abandoned', at: change.now, why })
}

export function acceptResult(change: TaskChange, why: Text): void {
  change.unit.accepted = { at: change.now, why }
  causeGone(change, 'review', why)
  causeGone(change, 'refusals', why)
}

/** An accepted task is done once no PR and no deployment is left to settle. */
export function endIfDone(change: TaskChange): void {
  const task = change.unit
  if (!task.accepted) return
  if (task.following.withheld.length > 0 || openAsks(change, 'act').length > 0) {
    // It may have come, or been reopened, after the end: even the merge that completed the task has to be settled.
    if (task.ending?.kind === 'done') task.ending = null
    return
  }
  if (task.ending || task.revisit || task.publishing || task.goal?.integrating || task.prs.some(isUnmerged)) return
  endTask(change, { kind: 'done', at: change.now, why: task.accepted.why })
}

export function backToDone(change: TaskChange): void {
  const { revisit } = change.unit
  if (revisit) endTask(change, { ...revisit.ending, at: change.now })
}
