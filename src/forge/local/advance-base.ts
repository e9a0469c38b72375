import { join } from 'node:path'
import { checkoutsOf, operationUnderWay, uncommittedChanges } from '../../host/checkouts.ts'
import { exists, listPaths } from '../../host/files.ts'
import { checkoutTimeoutMs, git, gitFailure, lines, records, tryGit } from '../../host/git.ts'
import { changedPaths } from '../../host/merge-trees.ts'
import { type BranchTip, currentBranch } from '../../host/refs.ts'
import { Refusal } from '../../rules/refusal.ts'
import type { PrAddress } from '../forge.ts'

/** The folder where the base is checked out, if any. Refuses when the base cannot move now. */
export async function findBaseCheckout({ repoPath, base }: PrAddress): Promise<string | null> {
  const folders: string[] = []
  for (const checkout of await checkoutsOf(repoPath, base)) {
    const { folder } = checkout
    if (!(await exists(join(folder, '.git')))) continue
    const operation = await operationUnderWay(checkout)
    if (operation) throw new Refusal('conflict', 'forge_base_busy', { operation, base, folder })
    folders.push(folder)
  }
  if (folders.length < 2) return folders[0] ?? null
  throw new Refusal('conflict', 'forge_base_checked_out_twice', { base, folders: listPaths(folders) })
}

/** Fast-forwards the base from `tip` to `result`, with its checkout. Git refuses if the base has gone elsewhere. */
export async function advanceBase(pr: PrAddress, folder: string | null, tip: BranchTip, result: string): Promise<void> {
  const { repoPath: root, branch, base } = pr
  const ref = `refs/heads/${base}`
  const reason = `merge ${branch}`
  if (!folder) {
    await git(root, ['update-ref', '--create-reflog', '-m', reason, ref, result, tip.ref === ref ? tip.commit : ''])
    // The merge stands even if the new local branch cannot be tied to its remote one.
    if (tip.ref !== ref) await tryGit(root, ['branch', `--set-upstream-to=${tip.ref}`, base])
    return
  }
  refuseIfAny(folder, await workInTheWay(folder, tip.commit, result))
  if ((await currentBranch(folder)) !== base) return
  const args = ['merge', '--quiet', '--ff-only', '--no-squash', '--no-autostash', '--no-overwrite-ignore', result]
  const outcome = await tryGit(folder, args, { env: { GIT_REFLOG_ACTION: reason }, timeoutMs: checkoutTimeoutMs })
  if (outcome.exitCode === 0) return
  // Git lists the ignored files in the way, and any edit made since the check, one a line after a tab.
  const listed = lines(outcome.stderr).flatMap((line) => (line.startsWith('\t') ? [line.slice(1)] : []))
  refuseIfAny(folder, listed)
  throw gitFailure(folder, args, outcome)
}

function refuseIfAny(folder: string, paths: string[]): void {
  if (paths.length > 0) throw new Refusal('conflict', 'forge_uncommitted_work', { folder, paths: listPaths(paths) })
}

/** Git's own check is not enough: it brings back a file that the person has deleted. */
async function workInTheWay(folder: string, from: string, to: string): Promise<string[]> {
  const incoming = new Set(await changedPaths(folder, from, to))
  const incomingFolders = new Set([...incoming].flatMap(foldersAbove))
  // A merge cut short between the index and the branch leaves its own result staged, which is no obstacle.
  const unlikeResult = new Set(records(await git(folder, ['diff-index', '--cached', '--name-only', '-z', to, '--'])))
  const work = (await uncommittedChanges(folder)).filter(({ path, inFolder }) => inFolder || unlikeResult.has(path))
  return [...new Set(work.map(({ path }) => path))].filter(
    (path) => incoming.has(path) || incomingFolders.has(path) || foldersAbove(path).some((up) => incoming.has(up)),
  )
}

function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index))
}
