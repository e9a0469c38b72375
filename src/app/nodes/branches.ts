import { git } from '../../host/git.ts'
import { branchHead } from '../../host/refs.ts'
import { fetchBranch, pushCommit, sharedRemote } from '../../host/remote.ts'
import { Refusal } from '../../rules/refusal.ts'
import type { App } from '../app.ts'
import { LONG_WORK_MS, onHost } from './calls.ts'

/** One of Vigie's own branches, in the clone where it is worked on. */
interface Original {
  host: string
  root: string
  branch: string
}

async function remoteOf(root: string, branch: string): Promise<string> {
  const remote = await sharedRemote(root)
  if (remote === null) throw new Refusal('conflict', 'branch_cannot_travel', { root, branch })
  return remote
}

/** Only that clone ever writes the branch, so the remote's copy may be replaced. Returns false if it is gone. */
async function pushHere(_: App, { root, branch }: Original): Promise<boolean> {
  const head = await branchHead(root, branch)
  if (head) await pushCommit(root, await remoteOf(root, branch), head, branch, true)
  return head !== null
}

const publish = onHost('publishBranch', pushHere, (_, { host }) => host, LONG_WORK_MS)

async function copyHere(app: App, { root }: Omit<Original, 'branch'>, original: Original): Promise<void> {
  const { branch } = original
  if (original.host === app.host || !(await publish(app, original))) return
  const { commit } = await fetchBranch(root, await remoteOf(root, branch), branch)
  await git(root, [
    'update-ref',
    '--create-reflog',
    '-m',
    `copied from ${original.host}`,
    `refs/heads/${branch}`,
    commit,
  ])
}

/** Gives another node's clone the branch as it now is, through the git remote. */
export const copyBranch = onHost('copyBranch', copyHere, (_, { host }) => host, LONG_WORK_MS)
