import { readDiff } from '../../host/diff.ts'
import { branchHead } from '../../host/refs.ts'
import type { Goal } from '../../rules/goals/goal.ts'

/** What the goal's branch changes in its target. A branch that was deleted is read where Vigie last left it. */
export async function diffOfGoal(goal: Goal): Promise<Awaited<ReturnType<typeof readDiff>> & { head: string }> {
  const { root, branch, target: base, baseCommit } = goal
  const head = (await branchHead(root, branch)) ?? goal.head
  return { head, ...(await readDiff({ root, base, baseCommit, head })) }
}
