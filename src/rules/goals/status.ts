import { byUrgency, isOpen } from '../asks/ask.ts'
import type { Policy } from '../policy.ts'
import { type Text, text } from '../text/text.ts'
import { type Goal, unmergedPrOf } from './goal.ts'
import { type GoalTask, isRunning } from './membership.ts'
import { prName } from './pr.ts'

export function waitsToBeRun({ goal, session }: GoalTask): boolean {
  return !goal.released && session.phase === 'queued'
}

function whyAwaitingMerge(goal: Goal): Text {
  const pr = unmergedPrOf(goal)
  if (goal.publishing) return text(goal.forgeProblem ? 'why_waits_forge' : 'why_publishing')
  if (pr?.merging) return text('why_merging')
  if (pr?.hosted?.enqueued) return text('why_enqueued', { number: String(pr.hosted.number) })
  return pr ? text('why_goal_waits_pr', { pr: prName(goal) }) : text('why_goal_checking', { target: goal.target })
}

/** The need, or else what the goal is doing or waiting for. */
export function whyOf(goal: Goal, tasks: GoalTask[], policy: Policy): Text {
  const [need] = goal.asks.filter(isOpen).sort(byUrgency)
  const needy = tasks.find(({ status }) => status.label === 'needs_you')
  const count = tasks.filter(isRunning).length
  if (goal.ending) return goal.ending.why
  if (need) return need.title
  if (needy) return text('why_goal_task_needs', { title: needy.title, why: needy.status.why })
  if (goal.execution === 'paused') return text('goal_log_pause')
  if (goal.overBudget !== null) return text('why_goal_over_budget', { id: goal.id })
  if (goal.progress === 'awaiting_merge') return whyAwaitingMerge(goal)
  if (count > 0) return text('why_goal_running', { count })
  if (tasks.some(waitsToBeRun)) return text('why_goal_not_run', { id: goal.id })
  if (goal.turnSince !== null) return text('why_goal_manager_busy')
  if (tasks.some(({ session }) => session.phase === 'queued')) return text('why_goal_tasks_wait')
  return text(`why_goal_manager_${policy.manager}`)
}

/** What a person should know about a goal, though it asks nothing of them. */
export function goalNotices(goal: Goal, policy: Policy): Text[] {
  const { forgeProblem: why, ending } = goal
  const pr = unmergedPrOf(goal)
  const notices = [
    !ending && policy.manager === 'off' && text('notice_goal_no_manager', { id: goal.id }),
    goal.events.some(({ failed }) => failed) && text('notice_goal_turn_failed'),
    why &&
      (pr ? text('notice_not_checked', { why, checkedAt: pr.checkedAt }) : text('notice_forge_unreachable', { why })),
  ]
  return notices.filter((notice) => !!notice)
}
