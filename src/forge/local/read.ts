import { baseCommits, findLanding } from '../../host/landing.ts'
import { commitsAhead, findLandedWork } from '../../host/own-work.ts'
import { branchHead, findCommit, isAncestor } from '../../host/refs.ts'
import type { PrAddress, PrReading } from '../forge.ts'

export async function read({ repoPath: root, branch, base }: PrAddress, lastHead: string): Promise<PrReading> {
  const [head, last, bases] = await Promise.all([
    branchHead(root, branch),
    findCommit(root, lastHead),
    baseCommits(root, base),
  ])
  const lastLanding = last && (await findLanding(root, last, bases))
  const merged = last && lastLanding ? ({ state: 'merged', head: last, mergeCommit: lastLanding } as const) : null
  // A closed PR keeps its last head: an emptied branch points into the base, and would next be read as merged.
  const closed = { state: 'closed', head: lastHead } as const
  if (!head) return merged ?? closed
  if (merged?.head === head) return merged

  if ((await commitsAhead(root, head, bases)).length > 0) {
    const landing = head === last ? null : await findLanding(root, head, bases)
    return landing ? { state: 'merged', head, mergeCommit: landing } : (merged ?? { state: 'open', head })
  }
  const work = await findLandedWork(root, head, bases, [{ folder: root, ref: `refs/heads/${branch}` }])
  if (!work) return merged ?? closed
  if (merged && (await isAncestor(root, work.commit, merged.head))) return merged
  return { state: 'merged', head: work.commit, mergeCommit: work.landing }
}
