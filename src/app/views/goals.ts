import { byUrgency, isOpen } from '../../rules/asks/ask.ts'
import type { JournalEntry } from '../../rules/change.ts'
import { goalBudgetOf, tokensOf } from '../../rules/goals/budget.ts'
import { type Goal, unmergedPrOf } from '../../rules/goals/goal.ts'
import { controlConfirmation, controlsOf } from '../../rules/goals/lifecycle.ts'
import type { GoalTask } from '../../rules/goals/membership.ts'
import { goalNotices, waitsToBeRun, whyOf } from '../../rules/goals/status.ts'
import { isPatrolEntry, patrolDueAt } from '../../rules/goals/turns.ts'
import type { Say } from '../../rules/text/words.ts'
import type { App } from '../app.ts'
import { goalTasks, readGoal } from '../goals/goals.ts'
import { type GoalBranch, readGoalBranch } from '../goals/integration-state.ts'
import { goalKind } from '../goals/kind.ts'
import { viewAsk } from './asks.ts'
import { viewHosted } from './completion.ts'
import { iso, isoOrNull } from './format.ts'
import type { GoalDetailView, GoalTaskView, GoalView, WorkLogEntryView } from './goal-schemas.ts'
import { viewJournalEntry, viewTask } from './tasks.ts'

function summary({ policy }: App, goal: Goal, tasks: GoalTask[], say: Say): GoalView {
  const { id, title, repo, target, branch, progress, execution, owner } = goal
  const counted = tasks.filter((task) => !task.goal.removed)
  return {
    ...{ id, title, repo, target, branch, progress, execution, owner },
    why: say(whyOf(goal, tasks, policy)),
    needsYou: goal.asks.some(isOpen) || tasks.some(({ status }) => status.label === 'needs_you'),
    counts: {
      done: counted.filter(({ ending }) => ending?.kind === 'done').length,
      total: counted.length,
      held: counted.filter(waitsToBeRun).length,
    },
    createdAt: iso(goal.createdAt),
    endedAt: isoOrNull(goal.ending?.at ?? null),
    tokens: tokensOf(goal),
    controls: controlsOf(goal).map((act) => ({ act, confirm: say(controlConfirmation(goal, act)) })),
  }
}

export async function viewGoal(app: App, id: string, say: Say): Promise<GoalView> {
  return summary(app, await readGoal(app, id), await goalTasks(app.store.db, id), say)
}

function viewGoalTask(app: App, task: GoalBranch['tasks'][number], say: Say): GoalTaskView {
  const { dependsOn, attempt, tokens, integration } = task
  const { key, failures, removed, stop } = task.goal
  return {
    ...viewTask(app, task, say),
    ...{ key, dependsOn, attempt, failures, removed, tokens },
    stop: stop && { cause: stop.cause, why: say(stop.why), at: iso(stop.at) },
    integration: { ...integration, why: say(integration.why) },
  }
}

function viewGoalPr(goal: Goal): GoalDetailView['pr'] {
  const { pr, repo, branch, target: base } = goal
  if (!pr) return null
  const { head, state, mergeCommit, hosted } = pr
  const isLive = unmergedPrOf(goal) !== null
  return {
    ...{ repo, branch, base, head, state, mergeCommit },
    forge: hosted ? 'github' : 'local',
    ...viewHosted(hosted, isLive),
    checkedAt: iso(pr.checkedAt),
    stale: isLive && hosted !== null && (goal.forgeProblem !== null || goal.ending !== null),
  }
}

export async function viewGoalDetail(app: App, id: string, say: Say): Promise<GoalDetailView> {
  const goal = await readGoal(app, id)
  const { purpose, outOfScope, constraints, agent, model, autonomy, autoRun, mainMerge, completion, events } = goal
  const { head, tasks } = await readGoalBranch(app, goal, await goalTasks(app.store.db, id))
  return {
    ...summary(app, goal, tasks, say),
    ...{ purpose, outOfScope, constraints, agent, model, autonomy, autoRun, mainMerge, head },
    criteria: goal.criteria.map((text, index) => ({ text, checked: completion?.checks[index] ?? null })),
    tasks: tasks.map((task) => viewGoalTask(app, task, say)),
    asks: goal.asks
      .filter(isOpen)
      .sort(byUrgency)
      .map((ask) => viewAsk(app, { ask, task: null, other: { kind: goalKind.name, unit: goal } }, say)),
    answers: goal.answers.map(({ question, answer, at }) => ({ question: say(question), answer, at: iso(at) })),
    completion: completion && { commit: completion.commit, at: iso(completion.at), forPerson: completion.forPerson },
    pr: viewGoalPr(goal),
    manager: {
      state: app.policy.manager,
      busySince: isoOrNull(goal.turnSince),
      pendingEvents: events.length,
      failedEvents: events.filter(({ failed }) => failed).length,
      nextPatrolAt: isoOrNull(patrolDueAt(goal, app.policy)),
      tokens: goal.tokens.manager,
    },
    tokenBudget: goalBudgetOf(goal, app.policy),
    notices: goalNotices(goal, app.policy).map(say),
  }
}

export function viewWorkLogEntry(entry: JournalEntry & { number: number }, say: Say): WorkLogEntryView {
  return { ...viewJournalEntry(entry, say), patrol: isPatrolEntry(entry.text) }
}
