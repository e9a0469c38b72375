import { findLanding } from '../../host/landing.ts'
import { branchTips, findCommit, isAncestor } from '../../host/refs.ts'
import { fetchBranch, pushCommit, sharedRemote } from '../../host/remote.ts'
import { Refusal } from '../../rules/refusal.ts'
import type { Forge, PrAddress } from '../forge.ts'
import { advanceBase, findBaseCheckout } from './advance-base.ts'
import { commitMerge, maxTries, merge, requireUnmoved } from './merge.ts'
import { read } from './read.ts'

/** The merge stands without this, so a checkout that is busy or has commits of its own is left as it is. */
async function bringLocalBaseAlong(pr: PrAddress, commit: string): Promise<void> {
  try {
    const [tip] = await branchTips(pr.repoPath, pr.base)
    if (tip && (await isAncestor(pr.repoPath, tip.commit, commit)))
      await advanceBase(pr, await findBaseCheckout(pr), tip, commit)
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
  }
}

async function landOnRemote(remote: string, pr: PrAddress, seen: string, title: string): Promise<string> {
  const { repoPath: root, base } = pr
  const head = await findCommit(root, seen)
  let tip = await fetchBranch(root, remote, base)
  for (let tries = 0; ; tries++) {
    const landing = head && (await findLanding(root, head, [tip.commit]))
    if (landing) return bringLocalBaseAlong(pr, tip.commit).then(() => landing)
    if (tries === maxTries) throw new Refusal('conflict', 'forge_base_keeps_moving', { base })
    const current = await requireUnmoved(pr, seen, head)
    const result = (await isAncestor(root, tip.commit, current)) ? current : await commitMerge(pr, tip, current, title)
    const failure = await pushCommit(root, remote, result, base).catch((error: Error) => error)
    const before = tip.commit
    tip = await fetchBranch(root, remote, base)
    if (failure && tip.commit === before) throw failure
  }
}

/** The local forge of a workspace with several clones: the base that counts is the remote's, and a merge is a push. */
export const sharedRemoteForge: Forge = {
  read,
  async merge(pr, head, title) {
    const remote = await sharedRemote(pr.repoPath).catch(() => null)
    return merge(pr, head, title, remote === null ? undefined : (...args) => landOnRemote(remote, ...args))
  },
}
