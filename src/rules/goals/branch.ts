import { raiseAsk } from '../asks/lifecycle.ts'
import { record } from '../change.ts'
import { shortHash } from '../prs/pr.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import type { Goal, GoalChange } from './goal.ts'
import { about, topicGone } from './topics.ts'

/** Committed before the branch moves. Returns false if the goal has ended meanwhile. */
export function resultVerified({ unit: goal }: GoalChange, verified: NonNullable<Goal['verified']>): boolean {
  goal.verified = verified
  return !goal.ending
}

export function branchMoved(change: GoalChange, head: string, task: { title: string; commit: string }): void {
  Object.assign(change.unit, { head, integratedHead: head, verified: null })
  const params = { title: task.title, commit: shortHash(task.commit), head: shortHash(head) }
  record(change, text('goal_log_integrated', params), verbatim(head))
  branchFreed(change)
}

export function branchFreed(change: GoalChange): void {
  topicGone(change, 'branch', text('ended_goal_branch_free'))
}

/** What keeps the branch from moving is no task's fault, so no certificate is voided for it. */
export function branchBlocked(change: GoalChange, why: Text): void {
  if (change.unit.ending) return
  const wording = { title: text('ask_goal_branch', { branch: change.unit.branch }), text: why }
  raiseAsk(change, { kind: 'blocked', ref: 'branch', cause: about('branch'), ...wording })
}
