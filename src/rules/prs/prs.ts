import { who } from '../actor.ts'
import type { Ask } from '../asks/ask.ts'
import { type ClosingFact, causeGone, closeByFact, putBack } from '../asks/lifecycle.ts'
import { voidCertificate } from '../certificates/certification.ts'
import { reviewUnlessOffered } from '../certificates/review-ask.ts'
import { record } from '../change.ts'
import { tellFromVigie } from '../messages/queue.ts'
import { Refusal } from '../refusal.ts'
import { acceptResult } from '../tasks/ending.ts'
import type { Task, TaskChange } from '../tasks/task.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import { closeFeedbackAsk, localConflictFound, noteTroubles } from './feedback.ts'
import { keyOf } from './hosted.ts'
import { isCertified, refreshMergeAsks } from './merge-ask.ts'
import { isOwnBranch, isUnmerged, type Pr, type PrReading, shortHash, unmergedPr } from './pr.ts'

function asksOfPr({ unit }: TaskChange, { id }: Pr): Ask[] {
  return unit.asks.filter(({ cause }) => cause.type === 'pr' && cause.pr === id)
}

function endMergeAsk(change: TaskChange, pr: Pr, closing: Omit<ClosingFact, 'fact'>): void {
  closeByFact(change, asksOfPr(change, pr), { ...closing, fact: `${pr.id}:${change.now}` })
  for (const ask of asksOfPr(change, pr)) ask.held = null
}

/** Commits made after the merged head are still to be judged. */
function holdsWholeResult(task: Task, pr: Pr, wasAsked: boolean): boolean {
  if (!isOwnBranch(task, pr)) return task.certificate?.verified === true
  // The branch is not read during a certification, which will see the merge for itself.
  if (!task.finish || task.head === null || (pr.hosted && task.certifying && !wasAsked)) return false
  return task.head === pr.head || task.head === pr.hosted?.held
}

function prMerged(change: TaskChange, pr: Pr, commit: string): void {
  const task = change.unit
  const wasAsked = pr.merging !== null || pr.hosted?.enqueued === true
  const params = { base: pr.base, commit: shortHash(commit) }
  const unverified = isCertified(task, pr) ? '' : '_unverified'
  const why = pr.hosted
    ? text(`why_pr_merged${unverified}`, { ...params, number: String(pr.hosted.number) })
    : text(`why_merged${unverified}`, params)
  Object.assign(pr, { state: 'merged', mergeCommit: commit, settledAt: change.now, merging: null })
  record(change, text('journal_pr_merged', params), verbatim(commit))
  endMergeAsk(change, pr, { rule: 'pr_merged', why: text('ended_pr_merged'), evidence: why })
  closeFeedbackAsk(change, pr)
  if (task.accepted || holdsWholeResult(task, pr, wasAsked)) acceptResult(change, why)
  else if (task.certificate?.verified && !task.prs.some(isUnmerged)) voidCertificate(change, task.head ?? pr.head)
  reviewUnlessOffered(change)
  if (wasAsked)
    tellFromVigie(change, {
      purpose: 'notice',
      body: text('tell_merged', params),
      wakes: !task.finish && !task.accepted,
    })
}

function prClosed(change: TaskChange, pr: Pr, why: Text): void {
  const task = change.unit
  Object.assign(pr, { state: 'closed', checkedAt: change.now, settledAt: change.now, merging: null })
  // Publishing would open another in its place.
  if (isOwnBranch(task, pr)) {
    task.publishing = false
    causeGone(change, 'publish', text('ended_pr_closed'))
  }
  record(change, text('journal_pr_closed', { branch: pr.branch }), why)
  endMergeAsk(change, pr, { rule: 'pr_closed', why: text('ended_pr_closed'), evidence: why })
  closeFeedbackAsk(change, pr)
  reviewUnlessOffered(change)
}

/** Only the change is a fact: an ask that a person has reopened since outlives the readings that repeat it. */
function draftToggled(change: TaskChange, pr: Pr, state: 'open' | 'draft'): void {
  pr.state = state
  if (state === 'open') return causeGone(change, 'review', text('ended_pr_ready'))
  endMergeAsk(change, pr, { rule: 'pr_closed', why: text('ended_pr_draft') })
  reviewUnlessOffered(change)
}

export function prRead(change: TaskChange, id: string, reading: PrReading): void {
  const pr = unmergedPr(change.unit, id)
  if (!pr) return
  Object.assign(pr, { head: reading.head, checkedAt: change.now })
  if (reading.state === 'merged') prMerged(change, pr, reading.mergeCommit)
  else if (reading.state === 'closed') prClosed(change, pr, text(pr.hosted ? 'pr_closed_on_forge' : 'pr_branch_gone'))
  else {
    // A local PR is a draft only by Vigie's doing.
    if (!pr.hosted) noteTroubles(change, pr)
    else if (pr.state !== reading.state) draftToggled(change, pr, reading.state)
    if (reading.state === 'open') refreshMergeAsks(change)
  }
}

export function closePr(change: TaskChange, id: string): void {
  const pr = unmergedPr(change.unit, id)
  if (pr) prClosed(change, pr, text('ended_closed_by_person', { who: who(change.actor) }))
}

export function unlinkPr(change: TaskChange, id: string): void {
  const pr = change.unit.prs.find((candidate) => candidate.id === id)
  if (!pr) throw new Refusal('missing', 'pr_not_found', { id })
  if (pr.merging) throw new Refusal('conflict', 'merge_under_way')
  if (isUnmerged(pr)) prClosed(change, pr, text('journal_pr_unlinked', { branch: pr.branch }))
  if (pr.hosted) change.unit.unlinkedPrs.push(keyOf(pr.hosted))
  if (change.unit.forgeProblem) change.effects.add('read_prs')
  change.unit.prs = change.unit.prs.filter((other) => other !== pr)
  record(change, text('journal_pr_unlinked', { branch: pr.branch }))
}

/** While changes are being made there is nothing to merge. */
export function draftPrs(change: TaskChange): void {
  for (const pr of change.unit.prs.filter(({ state, hosted }) => state === 'open' && !hosted)) {
    pr.state = 'draft'
    endMergeAsk(change, pr, { rule: 'pr_closed', why: text('ended_pr_draft') })
  }
  refreshMergeAsks(change)
}

export function readyPrs(change: TaskChange): void {
  for (const pr of change.unit.prs.filter((one) => isUnmerged(one) && !one.hosted)) pr.state = 'open'
  refreshMergeAsks(change)
}

/** The ask's version named the head that the person saw. Only the forge's answer makes the PR merged. */
export function requestMerge(change: TaskChange, id: string, ask: Ask): void {
  const pr = unmergedPr(change.unit, id)
  if (!pr) return
  pr.merging = pr.head
  ask.held = 'provisional'
  change.effects.add('merge')
}

export function mergeMade(change: TaskChange, id: string, head: string, commit: string): void {
  prRead(change, id, { state: 'merged', head, mergeCommit: commit })
}

/** Enqueued is not merged. If the queue drops it, the next reading raises its ask again. */
export function mergeEnqueued(change: TaskChange, id: string): void {
  const pr = unmergedPr(change.unit, id)
  if (!pr?.hosted || !pr.merging) return
  Object.assign(pr, { merging: null, checkedAt: change.now })
  pr.hosted.enqueued = true
  for (const ask of asksOfPr(change, pr)) ask.held = null
  record(change, text('journal_pr_enqueued'))
  change.effects.add('read_branch')
}

export function mergeRefused(change: TaskChange, id: string, why: Text): void {
  const pr = unmergedPr(change.unit, id)
  if (!pr?.merging) return
  pr.merging = null
  for (const ask of asksOfPr(change, pr)) if (ask.held === 'provisional') putBack(change, ask, why)
  if (pr.hosted) change.effects.add('read_prs')
  else if (why.code === 'forge_conflicts') localConflictFound(pr)
  change.effects.add('read_branch')
}
