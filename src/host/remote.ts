import { checkoutTimeoutMs, git } from './git.ts'
import { type BranchTip, listRemotes } from './refs.ts'
import { serialByKey } from './serial.ts'

const inTurn = serialByKey()

/** The remote through which clones exchange branches. */
export async function sharedRemote(root: string): Promise<string | null> {
  return (await listRemotes(root))[0] ?? null
}

/** Brings the remote-tracking branch up to date, and no other. */
export async function fetchBranch(root: string, remote: string, branch: string): Promise<BranchTip> {
  const ref = `refs/remotes/${remote}/${branch}`
  const args = [
    'fetch',
    '--quiet',
    '--no-tags',
    '--no-write-fetch-head',
    '--recurse-submodules=no',
    '--',
    remote,
    `+refs/heads/${branch}:${ref}`,
  ]
  await inTurn(root, () => git(root, args, { timeoutMs: checkoutTimeoutMs }))
  return { ref, commit: await git(root, ['rev-parse', '--verify', ref]) }
}

/** Without `force`, git refuses whatever is not a fast-forward. */
export async function pushCommit(
  root: string,
  remote: string,
  commit: string,
  branch: string,
  force = false,
): Promise<void> {
  const args = ['push', '--quiet', '--', remote, `${force ? '+' : ''}${commit}:refs/heads/${branch}`]
  await inTurn(root, () => git(root, args, { timeoutMs: checkoutTimeoutMs }))
}
