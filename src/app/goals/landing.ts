import { baseCommits, findLanding } from '../../host/landing.ts'
import { changedPaths } from '../../host/merge-trees.ts'
import { forkPoint } from '../../host/refs.ts'
import type { Goal } from '../../rules/goals/goal.ts'

/** The target's commit from which the head differs in nothing, if there is one. */
async function equalInTarget(root: string, head: string, targets: string[]): Promise<string | null> {
  for (const target of targets) {
    const fork = await forkPoint(root, head, target)
    if (fork && (await changedPaths(root, fork, head)).length === 0) return fork
  }
  return null
}

export async function changesNothing({ root, target }: Goal, head: string): Promise<boolean> {
  return (await equalInTarget(root, head, await baseCommits(root, target))) !== null
}

/**
 * The commit that brought all of the goal's work into its target, else null. Where changes made on the PR hide that
 * commit, the branch shows it once it has merged the target back and has nothing left to add.
 */
export async function landingOf({ root, target, baseCommit, pr }: Goal, head: string): Promise<string | null> {
  if (head === baseCommit) return null
  const targets = await baseCommits(root, target)
  const landing = await findLanding(root, head, targets)
  return landing ?? (pr?.state === 'merged' ? equalInTarget(root, head, targets) : null)
}
