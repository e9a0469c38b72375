import { join } from 'node:path'
import { Refusal } from '../rules/refusal.ts'
import { commonGitDir, uncommittedChanges } from './checkouts.ts'
import { exists } from './files.ts'
import { baseCommits, findLanding } from './landing.ts'
import { type Commit, commitsAhead, commitsNotLanded, findLandedWork, type Reflog } from './own-work.ts'
import { branchHead, branchTips, currentBranch, findCommit, isAncestor, isBranchName } from './refs.ts'

interface TaskBranch {
  root: string
  worktree: string
  branch: string
  base: string
  /** The commit that the branch started from. */
  baseCommit: string
}

export interface BranchReading {
  head: string
  /** Not yet in the base, newest first, at most 100. */
  commits: Commit[]
  /** The task made commits of its own, and all of them are now in the base. */
  merged: boolean
  /** Uncommitted and untracked paths, at most 50. */
  dirty: string[]
  /** The worktree's HEAD is that branch. True when the folder has gone: the branch is then all there is. */
  onBranch: boolean
}

const maxDirtyPaths = 50

export async function readBranch(task: TaskBranch): Promise<BranchReading> {
  const { root, worktree, branch } = task
  const head = await branchHead(root, branch)
  if (!head) throw new Refusal('missing', 'branch_gone', { branch, root })
  const reflogs = [{ folder: root, ref: `refs/heads/${branch}` }]
  if (!(await exists(join(worktree, '.git')))) {
    return { head, ...(await readCommits(task, head, reflogs)), dirty: [], onBranch: true }
  }
  // A task's own worktree also knows the commits made there on a side branch.
  if (worktree !== root) reflogs.push({ folder: worktree, ref: 'HEAD' })
  const [commits, changes, current] = await Promise.all([
    readCommits(task, head, reflogs),
    uncommittedChanges(worktree),
    currentBranch(worktree),
  ])
  const dirty = [...new Set(changes.map((change) => change.path))].slice(0, maxDirtyPaths)
  return { head, ...commits, dirty, onBranch: current === branch }
}

/**
 * What changes when those branches move, here or as fetched; some may not exist yet. The reflogs come first. They are
 * not enough, since git writes one just before it moves the branch, and a packed branch has no file of its own.
 */
export async function branchFiles(root: string, branches: string[]): Promise<string[]> {
  const gitDir = await commonGitDir(root)
  const reftable = join(gitDir, 'reftable', 'tables.list')
  if (await exists(reftable)) return [reftable]
  const refs = new Set<string>()
  for (const branch of branches.filter(isBranchName)) {
    refs.add(`refs/heads/${branch}`)
    for (const { ref } of await branchTips(root, branch)) refs.add(ref)
  }
  return [join(gitDir, 'logs'), gitDir].flatMap((folder) => [...refs].map((ref) => join(folder, ref)))
}

async function readCommits(
  { root, base, baseCommit }: TaskBranch,
  head: string,
  reflogs: Reflog[],
): Promise<Pick<BranchReading, 'commits' | 'merged'>> {
  const [bases, start] = await Promise.all([baseCommits(root, base), findCommit(root, baseCommit)])
  // What the branch started from is never its work, even if the base has since been rewritten or deleted.
  const ahead = await commitsAhead(root, head, start ? [...bases, start] : bases)
  if (ahead.length === 0) {
    const work = await findLandedWork(root, head, bases, reflogs)
    return { commits: [], merged: work !== null && !(start && (await isAncestor(root, work.commit, start))) }
  }
  if (await findLanding(root, head, bases)) return { commits: [], merged: true }
  const commits = await commitsNotLanded(root, ahead, bases)
  // With none left though the head has not landed, a merge commit holds changes of its own.
  return { commits: commits.length > 0 ? commits : ahead, merged: false }
}
