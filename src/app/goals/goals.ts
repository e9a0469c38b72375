import { git } from '../../host/git.ts'
import { branchHead } from '../../host/refs.ts'
import { serialByKey } from '../../host/serial.ts'
import { type Actor, SERVER } from '../../rules/actor.ts'
import { type Goal, type GoalChange, requireUnfinished } from '../../rules/goals/goal.ts'
import { type GoalTask, isGoalTask, joinGoal, type Membership } from '../../rules/goals/membership.ts'
import { failuresToInherit } from '../../rules/goals/replacing.ts'
import { Refusal } from '../../rules/refusal.ts'
import { type Db, withoutNul } from '../../store/db.ts'
import { listUnits, loadUnit } from '../../store/other-units.ts'
import { tasksOfGoal } from '../../store/task-queries.ts'
import type { App } from '../app.ts'
import { decide } from '../decide.ts'
import { copyBranch } from '../nodes/branches.ts'
import { onHost } from '../nodes/calls.ts'
import type { Transaction } from '../transaction.ts'
import { applyToUnit } from '../units/changes.ts'
import { goalKind } from './kind.ts'

const MAX_UNFINISHED = 10_000

const inTurn = serialByKey()

export async function goalIn(db: Db, id: string): Promise<Goal> {
  const goal = await loadUnit<Goal>(db, goalKind.name, withoutNul(id))
  if (!goal) throw new Refusal('missing', 'goal_not_found', { id })
  return goal
}

export function readGoal(app: App, id: string): Promise<Goal> {
  return goalIn(app.store.db, id)
}

/** Newest first, and without their asks. */
export async function unfinishedGoals(db: Db): Promise<Goal[]> {
  return (await listUnits<Goal>(db, goalKind.name, { active: true, limit: MAX_UNFINISHED })).items
}

/** Oldest first, and without their subtasks, asks and messages. */
export async function goalTasks(db: Db, id: string): Promise<GoalTask[]> {
  return (await tasksOfGoal(db, id)).filter(isGoalTask)
}

export async function applyToGoal<Result>(
  transaction: Transaction,
  id: string,
  rule: (change: GoalChange) => Result,
  actor: Actor = SERVER,
): Promise<Result> {
  return applyToUnit(transaction, goalKind, await goalIn(transaction.writing.db, id), actor, rule)
}

export function changeGoal<Result>(
  app: App,
  id: string,
  rule: (change: GoalChange) => Result,
  actor: Actor = SERVER,
): Promise<Result> {
  return decide(app, (transaction) => applyToGoal(transaction, id, rule, actor))
}

/** For a rule that judges the goal by its tasks, as they are in the same transaction. */
export function changeGoalWithTasks<Result>(
  app: App,
  id: string,
  rule: (change: GoalChange, tasks: GoalTask[]) => Result,
  actor: Actor = SERVER,
): Promise<Result> {
  return decide(app, async (transaction) => {
    const tasks = await goalTasks(transaction.writing.db, id)
    return applyToGoal(transaction, id, (change) => rule(change, tasks), actor)
  })
}

/** The settings or the manager's state may have changed, and with them what is due. */
export async function settleGoals(transaction: Transaction): Promise<void> {
  for (const { id } of await unfinishedGoals(transaction.writing.db))
    await applyToGoal(transaction, id, () => undefined)
}

/** A task that a person launches, or that a running one splits off, does not wait to be run. */
export async function membershipFor(
  { app, writing }: Transaction,
  id: string,
  actor: Actor,
  { key, parent }: { key?: string; parent?: string | undefined },
): Promise<Membership> {
  const goal = await goalIn(writing.db, id)
  const limit = app.settings.goals.maxTasks
  if (parent !== undefined) return joinGoal(goal, null, true)
  requireUnfinished(goal)
  if (goal.pr?.merging) throw new Refusal('conflict', 'merge_under_way')
  const tasks = await goalTasks(writing.db, id)
  if (tasks.length >= limit) throw new Refusal('conflict', 'goal_too_many_tasks', { limit })
  if (actor.kind === 'person') return joinGoal(goal, key ?? null, true)
  return { ...joinGoal(goal, key ?? null, goal.autoRun), inherited: failuresToInherit(tasks) }
}

/** Makes the goal's branch, or puts it back if it was deleted. Returns its head. */
export function ensureBranch({ id, root, branch, head }: Goal): Promise<string> {
  return inTurn(id, async () => {
    const found = await branchHead(root, branch)
    if (found) return found
    await git(root, [
      'update-ref',
      '--create-reflog',
      '-m',
      'branch: Created by Vigie',
      `refs/heads/${branch}`,
      head,
      '',
    ])
    return head
  })
}

/** Aborts once the goal is no longer fit for some work that is under way. Call `release` when that work ends. */
export function whileGoal(
  app: App,
  id: string,
  isFit: (goal: Goal) => boolean,
): { signal: AbortSignal; release(): void } {
  const unfit = new AbortController()
  const check = (goal: Goal): void => {
    if (goal.id === id && !isFit(goal)) unfit.abort()
  }
  const readAndCheck = (): void => void readGoal(app, id).then(check, () => undefined)
  app.events.on('goal', check).on('heard', readAndCheck)
  readAndCheck()
  return {
    signal: AbortSignal.any([unfit.signal, app.closing]),
    release: () => app.events.off('goal', check).off('heard', readAndCheck),
  }
}

export async function hostOfGoal(app: App, id: string): Promise<string> {
  return (await readGoal(app, id)).host
}

const ensureBranchOnHost = onHost(
  'ensureBranch',
  (_: App, goal: Goal) => ensureBranch(goal),
  (_, { host }) => host,
)

/** Makes sure that a task's clone has the goal's branch, as it now is. */
export async function bringBranch(app: App, id: string, to: { host: string; root: string }): Promise<void> {
  const goal = await readGoal(app, id)
  await ensureBranchOnHost(app, goal)
  await copyBranch(app, to, goal)
}
