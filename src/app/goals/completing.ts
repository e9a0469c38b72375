import * as z from 'zod'
import type { Actor } from '../../rules/actor.ts'
import { declareCompletion } from '../../rules/goals/completion.ts'
import { requireUnfinished } from '../../rules/goals/goal.ts'
import { Refusal } from '../../rules/refusal.ts'
import type { App } from '../app.ts'
import { changeGoalWithTasks, ensureBranch, goalTasks, readGoal } from './goals.ts'
import { readGoalBranch } from './integration-state.ts'
import { statements } from './register.ts'

export const commitInput = z.string().regex(/^[0-9a-f]{7,64}$/, 'must be a commit’s hash')

export const claimInput = {
  commit: commitInput.describe('The head of the goal’s branch, as it was checked'),
  checks: statements.describe('How each acceptance criterion was checked: one for each, in their order'),
  forPerson: statements.default([]).describe('What a person should still check'),
}

/** Returns false if the goal already stood completed at that commit. */
export async function claimCompletion(
  app: App,
  id: string,
  claim: { commit: string; checks: string[]; forPerson: string[] },
  actor: Actor,
): Promise<boolean> {
  const goal = await readGoal(app, id)
  if (goal.completion?.commit.startsWith(claim.commit) && goal.ending) return false
  requireUnfinished(goal)
  const head = await ensureBranch(goal)
  const { tasks } = await readGoalBranch(app, goal, await goalTasks(app.store.db, id))
  // Somebody may have reset the branch, and so dropped work that was integrated.
  const lost = tasks.find(
    ({ goal: { removed, integrated }, integration }) =>
      !removed && integration.state === 'not_integrated' && integrated !== null && integration.commit === integrated,
  )
  if (lost) throw new Refusal('conflict', 'goal_lost_work', { id: lost.id, branch: goal.branch })
  return changeGoalWithTasks(app, id, (change, current) => declareCompletion(change, claim, head, current), actor)
}
