import * as z from 'zod'
import { type GoalChange, requireUnderWay } from '../../rules/goals/goal.ts'
import type { GoalTask } from '../../rules/goals/membership.ts'
import { Refusal } from '../../rules/refusal.ts'
import type { Db } from '../../store/db.ts'
import type { ManagerCall } from '../manager/tool.ts'
import type { Transaction } from '../transaction.ts'
import { applyToGoal, goalIn, goalTasks } from './goals.ts'

export type GoalCall = ManagerCall<'goal'>

export const ALREADY = 'That was already done. Nothing changed.'

export const ofGoal = z.strictObject({ goal: z.string().describe('The goal’s id') })
export const ofTask = ofGoal.extend({ task: z.string().describe('The task’s id or key') })

/** A turn has read one goal's words, and whatever was planted there must not reach another. */
export function requireOwnGoal({ turn }: GoalCall, id: string): void {
  if (turn.goalId !== id) throw new Refusal('forbidden', 'goal_not_this_turns', { id: turn.goalId })
}

/** The tasks of the turn's goal, which must be neither paused nor ended. */
export async function tasksInReach(call: GoalCall, db: Db, id: string): Promise<GoalTask[]> {
  requireOwnGoal(call, id)
  requireUnderWay(await goalIn(db, id))
  return goalTasks(db, id)
}

export function taskNamed(tasks: GoalTask[], name: string): GoalTask {
  const task = tasks.find(({ id }) => id === name) ?? tasks.find(({ goal }) => goal.key === name)
  if (!task) throw new Refusal('missing', 'goal_task_not_found', { name })
  return task
}

export function onOwnGoal<Result>(
  transaction: Transaction,
  { turn, actor }: GoalCall,
  rule: (change: GoalChange) => Result,
): Promise<Result> {
  return applyToGoal(transaction, turn.goalId, rule, actor)
}
