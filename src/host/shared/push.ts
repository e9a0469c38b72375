import { Refusal } from '../../rules/refusal.ts'
import { askGit, checkoutTimeoutMs, git } from '../git.ts'
import { listRemotes } from '../refs.ts'
import { readPosition } from './position.ts'

export interface Destination {
  branch: string
  remote: string
  ref: string
}

/** The branch's upstream, else its own name on the first remote. Null with no remote. */
export async function findDestination(root: string): Promise<Destination | null> {
  const { branch } = await readPosition(root)
  if (branch === null) throw new Refusal('conflict', 'wave_detached', { root })
  const remotes = await listRemotes(root)
  const [upstream, ref] = await Promise.all(
    ['remote', 'merge'].map((key) => askGit(root, ['config', `branch.${branch}.${key}`])),
  )
  if (upstream && ref && remotes.includes(upstream)) return { branch, remote: upstream, ref }
  return remotes[0] ? { branch, remote: remotes[0], ref: `refs/heads/${branch}` } : null
}

/** Never forced. Returns the commit that the remote now has. */
export async function pushBranch(root: string, { branch, remote, ref }: Destination): Promise<string> {
  const commit = await git(root, ['rev-parse', '--verify', `refs/heads/${branch}`])
  await git(root, ['push', '--quiet', '--', remote, `${commit}:${ref}`], { timeoutMs: checkoutTimeoutMs })
  return commit
}
