import { type Ask, isOpen } from '../asks/ask.ts'
import { closeByFact, putBack, raiseAsk } from '../asks/lifecycle.ts'
import { record } from '../change.ts'
import type { HostedPrReading } from '../prs/hosted.ts'
import { type PrReading, shortHash } from '../prs/pr.ts'
import { CLOCK_SKEW_MS } from '../tasks/clock-set-back.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import { completionReport, reopenGoal } from './completion.ts'
import { addEvent } from './events.ts'
import { type Goal, type GoalChange, type GoalPr, unmergedPrOf } from './goal.ts'
import { about, topicGone, topicOf } from './topics.ts'

export function prName({ branch, pr }: Goal): Text {
  return pr?.hosted ? text('goal_pr_numbered', { number: String(pr.hosted.number) }) : verbatim(branch)
}

function mergeAsks({ unit }: GoalChange): Ask[] {
  return unit.asks.filter((ask) => topicOf(ask) === 'merge')
}

function endMergeAsk(change: GoalChange, rule: 'pr_merged' | 'pr_closed', why: Text): void {
  closeByFact(change, mergeAsks(change), { rule, fact: String(change.now), why })
  for (const ask of mergeAsks(change)) ask.held = null
}

function troubleOf({ hosted }: GoalPr): Text | '' {
  if (hosted?.conflicts) return text('pr_has_conflicts')
  return hosted?.checks === 'failing' ? text('pr_checks_failing') : ''
}

/** No patrol looks at a goal that awaits its merge, so only an ask keeps a draft from waiting unseen. */
function askAboutDraft(change: GoalChange): void {
  const goal = change.unit
  if (!goal.pr?.hosted || !goal.completion || goal.publishing) return
  const wording = { title: text('ask_goal_draft', { pr: prName(goal) }), text: completionReport(goal) }
  raiseAsk(change, { kind: 'blocked', ref: 'draft', cause: about('draft'), ...wording })
}

/** An open PR has its ask, which names the head and says whether that is the commit that was checked. */
export function followMergeAsk(change: GoalChange): void {
  const goal = change.unit
  const pr = unmergedPrOf(goal)
  if (!pr || goal.ending || pr.merging || pr.closing || pr.hosted?.enqueued) return
  if (pr.state === 'draft') {
    endMergeAsk(change, 'pr_closed', text('ended_pr_draft'))
    return askAboutDraft(change)
  }
  topicGone(change, 'draft', text('ended_pr_ready'))
  const isChecked = goal.completion?.commit === pr.head
  const params = { pr: prName(goal), target: goal.target, head: shortHash(pr.head), state: troubleOf(pr) }
  raiseAsk(change, {
    kind: 'merge',
    ref: 'pr',
    cause: about('merge'),
    title: text(isChecked ? 'ask_goal_merge' : 'ask_goal_merge_unchecked', params),
    text: isChecked ? completionReport(goal) : null,
  })
}

/** `reading` is null on the local forge. With `mergesAtOnce`, the PR gets no ask unless its merge is refused or its head unverified. */
export function prOffered(
  change: GoalChange,
  commit: string,
  reading: HostedPrReading | null,
  mergesAtOnce: boolean,
): void {
  const goal = change.unit
  if (goal.ending && !reading) return
  const isCurrent = goal.publishing && goal.completion?.commit === commit
  const earlier = unmergedPrOf(goal)
  const kept = earlier?.hosted?.number === reading?.number ? earlier : null
  const fresh = { mergeCommit: null, merging: null, closing: false, examined: '', remarks: [], rounds: 0 }
  const state = reading?.state === 'draft' || (!reading && !isCurrent) ? 'draft' : 'open'
  // The forge may be slow to show the push.
  goal.pr = { ...fresh, ...kept, state, head: commit, checkedAt: change.now, hosted: reading && hostedPart(reading) }
  goal.forgeProblem = null
  record(
    change,
    text(kept ? 'goal_log_pr_updated' : 'goal_log_pr_opened', { pr: prName(goal) }),
    verbatim(reading?.url ?? commit),
  )
  if (!isCurrent) return
  goal.publishing = false
  topicGone(change, 'publish', text('ended_pr_linked'))
  if (mergesAtOnce && commit === goal.integratedHead && state === 'open' && goal.execution === 'active')
    requestMerge(change, null)
}

function hostedPart({ state: _, head: __, mergeCommit: ___, ...hosted }: HostedPrReading): GoalPr['hosted'] {
  return hosted
}

/** The ask closes by itself when a later try works. */
export function publishFailed(change: GoalChange, why: Text): void {
  if (!change.unit.publishing) return
  const wording = { title: text('ask_publish_failed', { why }), text: why }
  raiseAsk(change, { kind: 'blocked', ref: 'publish', cause: about('publish'), ...wording })
}

export function prClosed(change: GoalChange, why: Text): void {
  const pr = unmergedPrOf(change.unit)
  if (!pr) return
  Object.assign(pr, { state: 'closed', merging: null, closing: false, checkedAt: change.now })
  record(change, text('goal_log_pr_closed', { pr: prName(change.unit) }), why)
  endMergeAsk(change, 'pr_closed', text('ended_pr_closed'))
  topicGone(change, 'feedback', text('ended_pr_closed'))
  // What a person has turned down is never merged without them.
  change.unit.mainMerge = 'approve'
  reopenGoal(change, why)
  addEvent(change, text('goal_event_pr_closed'))
}

/** Merged is not completed: that is read in git afterwards. */
export function prMerged(change: GoalChange, head: string, mergeCommit: string): void {
  const goal = change.unit
  const pr = unmergedPrOf(goal)
  if (!pr) return
  Object.assign(pr, { state: 'merged', head, mergeCommit, merging: null, closing: false, checkedAt: change.now })
  if (pr.hosted) pr.hosted.enqueued = false
  record(change, text('goal_log_pr_merged', { pr: prName(goal), target: goal.target }), verbatim(mergeCommit))
  endMergeAsk(change, 'pr_merged', text('ended_pr_merged'))
  for (const topic of ['feedback', 'draft'] as const) topicGone(change, topic, text('ended_pr_merged'))
  if (goal.progress === 'open') addEvent(change, text('goal_event_merged_early'))
  change.effects.add('goal_pr')
}

/** The push shows before the PR's new description does, and nobody should be asked to merge in between. */
function isBeingOffered({ publishing, completion, asks }: Goal, head: string): boolean {
  return publishing && completion?.commit === head && !asks.some((ask) => isOpen(ask) && topicOf(ask) === 'publish')
}

/** Replies overtake each other, so a reading counts from when it was asked for. A merge under way knows better. */
export function prRead(change: GoalChange, reading: PrReading | HostedPrReading, askedAt: number): void {
  const goal = change.unit
  const pr = unmergedPrOf(goal)
  if (!pr || goal.ending || pr.merging) return
  // A reading that lies in the future is from before the clock was set back.
  if (pr.checkedAt > askedAt && pr.checkedAt <= change.now + CLOCK_SKEW_MS) return
  if ('number' in reading && reading.number !== pr.hosted?.number) return
  goal.forgeProblem = null
  if ('number' in reading) pr.hosted = hostedPart(reading)
  if (reading.state === 'merged') return prMerged(change, reading.head, reading.mergeCommit ?? reading.head)
  if (reading.state === 'closed') return prClosed(change, text(pr.hosted ? 'pr_closed_on_forge' : 'pr_branch_gone'))
  if (isBeingOffered(goal, reading.head)) return
  // A local PR is a draft only by Vigie's doing.
  Object.assign(pr, { head: reading.head, checkedAt: askedAt, state: pr.hosted ? reading.state : pr.state })
}

/** The ask's version named the head that the person saw. */
export function requestMerge(change: GoalChange, ask: Ask | null): void {
  const pr = unmergedPrOf(change.unit)
  if (!pr) return
  pr.merging = pr.head
  if (ask) ask.held = 'provisional'
  change.effects.add('goal_pr')
}

export function mergeEnqueued(change: GoalChange): void {
  const pr = unmergedPrOf(change.unit)
  if (!pr?.hosted || !pr.merging) return
  Object.assign(pr, { merging: null, checkedAt: change.now })
  pr.hosted.enqueued = true
  for (const ask of mergeAsks(change)) ask.held = null
  record(change, text('journal_pr_enqueued'))
}

/** A merge or a closing that the forge would not make is offered again, never tried later. */
export function forgeRefused(change: GoalChange, why: Text): void {
  const pr = unmergedPrOf(change.unit)
  if (!pr) return
  Object.assign(pr, { merging: null, closing: false })
  for (const ask of mergeAsks(change)) if (ask.held === 'provisional') putBack(change, ask, why)
  followMergeAsk(change)
  for (const ask of mergeAsks(change)) ask.problem = why
}
