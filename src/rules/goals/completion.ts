import { raiseAsk } from '../asks/lifecycle.ts'
import { announce, record } from '../change.ts'
import { shortHash } from '../prs/pr.ts'
import { Refusal } from '../refusal.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import { addEvent } from './events.ts'
import { type Completion, type Goal, type GoalChange, requireUnderWay, unmergedPrOf } from './goal.ts'
import { goalMovedOn } from './idleness.ts'
import { endGoal } from './lifecycle.ts'
import type { GoalTask } from './membership.ts'
import { about, topicGone } from './topics.ts'

function isOutstanding({ ending, revisit, goal }: GoalTask): boolean {
  return !ending && !revisit && !goal.removed
}

function checksMade({ criteria, completion }: Goal): Text[] {
  return criteria.map((criterion, index) => text('goal_check', { criterion, how: completion?.checks[index] ?? '' }))
}

export function completionReport(goal: Goal): Text {
  const forPerson = goal.completion?.forPerson.map(verbatim) ?? []
  return text('goal_report', {
    checks: checksMade(goal),
    forPerson: forPerson.length > 0 ? forPerson : text('goal_none'),
  })
}

/** `head` is the branch's as just read in git. Returns false if the goal already stands completed at that commit. */
export function declareCompletion(
  change: GoalChange,
  claim: Omit<Completion, 'at'>,
  head: string,
  tasks: GoalTask[],
): boolean {
  const goal = change.unit
  const isNamed = claim.commit.length >= 7 && head.startsWith(claim.commit)
  if (isNamed && goal.completion?.commit === head) return false
  requireUnderWay(goal)
  const unended = tasks.filter(isOutstanding)
  if (unended.length > 0)
    throw new Refusal('conflict', 'goal_tasks_unended', { ids: unended.map(({ id }) => id).join(', ') })
  if (!tasks.some(({ accepted }) => accepted) && head === goal.baseCommit) throw new Refusal('conflict', 'goal_no_work')
  if (!isNamed) throw new Refusal('conflict', 'goal_other_commit', { head })
  if (claim.checks.length !== goal.criteria.length)
    throw new Refusal('invalid', 'goal_checks_missing', { count: goal.criteria.length })
  if (goal.pr?.merging) throw new Refusal('conflict', 'merge_under_way')
  const completion = { ...claim, commit: head, at: change.now }
  Object.assign(goal, { completion, head, progress: 'awaiting_merge', publishing: true })
  record(change, text('goal_log_declared', { commit: shortHash(head) }), completionReport(goal))
  goalMovedOn(change)
  change.effects.add('goal_pr')
  return true
}

/** There is work to do again, so the claim that the goal is reached no longer stands. */
export function reopenGoal(change: GoalChange, why: Text): void {
  const goal = change.unit
  if (goal.progress !== 'awaiting_merge') return
  Object.assign(goal, { progress: 'open', completion: null, publishing: false })
  record(change, text('goal_log_reopened'), why)
  for (const topic of ['draft', 'review', 'publish'] as const) topicGone(change, topic, why)
  const pr = unmergedPrOf(goal)
  // On the local forge the branch is the PR, and it is about to move.
  if (pr && !pr.hosted && !pr.merging) pr.state = 'draft'
}

/** What others pushed to the PR is never overwritten: it reaches the branch like any work, through a task. */
export function branchDiverged(change: GoalChange, commit: string, theirs: string): void {
  if (change.unit.completion?.commit !== commit) return
  const why = text('goal_event_diverged', { theirs })
  reopenGoal(change, why)
  addEvent(change, why)
}

export function completeGoal(change: GoalChange, why: Text): void {
  change.unit.progress = 'completed'
  record(change, text('goal_log_completed'), why)
  endGoal(change, why)
  announce(change, { kind: 'completed', heading: text('goal_log_completed'), body: why })
}

/** A branch that changes nothing has no PR, so a person accepts the result itself. */
export function nothingToMerge(change: GoalChange): void {
  const goal = change.unit
  if (!goal.publishing) return
  goal.publishing = false
  if (goal.mainMerge === 'auto') return completeGoal(change, text('why_goal_nothing_to_merge'))
  const wording = { title: text('ask_goal_review'), text: completionReport(goal) }
  raiseAsk(change, { kind: 'review', ref: 'result', cause: about('review'), ...wording })
}

/** What git says of the branch's head, after a merge or a claim. Only this completes a goal that has commits. */
export function landingRead(change: GoalChange, head: string, landing: string | null, tasks: GoalTask[]): void {
  const goal = change.unit
  if (goal.ending || tasks.some(isOutstanding) || (goal.pr?.state !== 'merged' && goal.completion?.commit !== head))
    return
  if (landing) return completeGoal(change, text('why_goal_landed', { target: goal.target, commit: shortHash(landing) }))
  if (goal.pr?.state !== 'merged' || goal.publishing || goal.progress === 'open') return
  const why = text('goal_event_unproven', { target: goal.target, head: shortHash(head) })
  reopenGoal(change, why)
  addEvent(change, why)
}
