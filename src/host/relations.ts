import { Refusal } from '../rules/refusal.ts'
import { git } from './git.ts'
import { findLanding } from './landing.ts'
import { type Commit, commitsAhead } from './own-work.ts'
import { branchTips } from './refs.ts'

interface Relation {
  head: string
  ahead: number
  behind: number
  /** The other branch holds all of this one's work, whether by a merge, a squash or a rebase. */
  contained: boolean
  latestAhead: Commit[]
}

const commitsShown = 20

async function tipOf(root: string, branch: string): Promise<string> {
  const [tip] = await branchTips(root, branch)
  if (!tip) throw new Refusal('missing', 'branch_unknown', { branch, root })
  return tip.commit
}

/** Each name is a local branch, or else one that has been fetched. */
export async function relationOf(root: string, branch: string, against: string): Promise<Relation> {
  const [head, other] = await Promise.all([tipOf(root, branch), tipOf(root, against)])
  const counts = await git(root, ['rev-list', '--left-right', '--count', `${head}...${other}`])
  const [ahead = 0, behind = 0] = counts.split('\t').map(Number)
  const contained = ahead === 0 || Boolean(await findLanding(root, head, [other]))
  const latestAhead = (await commitsAhead(root, head, [other])).slice(0, commitsShown)
  return { head, ahead, behind, contained, latestAhead }
}
