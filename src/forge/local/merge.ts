import { commonGitDir } from '../../host/checkouts.ts'
import { listPaths } from '../../host/files.ts'
import { baseCommits, findLanding } from '../../host/landing.ts'
import { commitTree, mergeTrees } from '../../host/merge-trees.ts'
import { type BranchTip, branchHead, branchTips, findCommit, isAncestor } from '../../host/refs.ts'
import { serialByKey } from '../../host/serial.ts'
import { shortHash } from '../../rules/prs/pr.ts'
import { Refusal } from '../../rules/refusal.ts'
import type { MergeOutcome, PrAddress } from '../forge.ts'
import { advanceBase, findBaseCheckout } from './advance-base.ts'

export const maxTries = 5
const inTurn = serialByKey()

/** The result is built apart from any checkout, so the only change ever made to the base is a fast-forward. */
export async function merge(
  pr: PrAddress,
  head: string,
  title: string,
  land = mergeUntilLanded,
): Promise<MergeOutcome> {
  try {
    const commit = await inTurn(await commonGitDir(pr.repoPath), () => land(pr, head, title))
    return { merged: true, commit }
  } catch (error) {
    if (error instanceof Refusal) return { merged: false, why: error.text }
    throw error
  }
}

async function mergeUntilLanded(pr: PrAddress, seen: string, title: string): Promise<string> {
  const { repoPath: root, base } = pr
  const head = await findCommit(root, seen)
  for (let tries = 0; ; tries++) {
    const [tip] = await branchTips(root, base)
    if (!tip) throw new Refusal('missing', 'base_missing', { base, root })
    const landing = head && (await findLanding(root, head, await baseCommits(root, base)))
    if (landing) return landing
    if (tries === maxTries) throw new Refusal('conflict', 'forge_base_keeps_moving', { base })

    const current = await requireUnmoved(pr, seen, head)
    try {
      const checkout = await findBaseCheckout(pr)
      const result = (await isAncestor(root, tip.commit, current))
        ? current
        : await commitMerge(pr, tip, current, title)
      await advanceBase(pr, checkout, tip, result)
      if (await isAncestor(root, result, `refs/heads/${base}`)) return result
    } catch (error) {
      const [now] = await branchTips(root, base)
      if (now?.ref === tip.ref && now.commit === tip.commit) throw error
    }
  }
}

export async function requireUnmoved(
  { repoPath: root, branch }: PrAddress,
  seen: string,
  head: string | null,
): Promise<string> {
  const current = await branchHead(root, branch)
  if (!current) throw new Refusal('missing', 'branch_gone', { branch, root })
  if (current === head) return current
  throw new Refusal('conflict', 'forge_head_moved', { seen: shortHash(seen), head: shortHash(current) })
}

export async function commitMerge(pr: PrAddress, tip: BranchTip, head: string, title: string): Promise<string> {
  const { repoPath: root, branch, base } = pr
  const merged = await mergeTrees(root, tip.commit, head)
  if ('conflicts' in merged) {
    throw new Refusal('conflict', 'forge_conflicts', { base, paths: listPaths(merged.conflicts) })
  }
  return commitTree(root, merged.tree, [tip.commit, head], `Merge ${branch}: ${title}`)
}
