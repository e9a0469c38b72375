import { createHash } from 'node:crypto'
import { mkdir, rename, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { Refusal } from '../rules/refusal.ts'
import { type Text, text } from '../rules/text/text.ts'
import { checkoutsOf, commonGitDir, findLinkedCheckout, withWorktreeList } from './checkouts.ts'
import { canonicalPath, exists, unlessMissing } from './files.ts'
import { askGit, checkoutTimeoutMs, type GitOptions, git, tryGit } from './git.ts'
import { findByArgument } from './process-table.ts'
import { endProcessTree } from './processes.ts'
import { branchHead, findCommit, isBranchName, refsContaining } from './refs.ts'
import { serialByKey } from './serial.ts'
import { copyIncludedFiles } from './worktree-include.ts'
import { holdsRepository, reasonToKeep } from './worktree-safety.ts'

interface Worktree {
  root: string
  path: string
  branch: string
}

type Removal = { removed: true } | { removed: false; why: Text }

const inTurn = serialByKey()

/** Only for a worktree that no agent has used: whatever an earlier try left is discarded. */
export function createWorktree({ commit, ...given }: Worktree & { commit: string }): Promise<void> {
  return changing(given, async (worktree) => {
    const { root, path, branch } = worktree
    const start = await findCommit(root, commit)
    if (!start) throw new Refusal('missing', 'base_missing', { base: commit, root })
    if (await holdsOtherWork(worktree, start)) throw new Refusal('conflict', 'branch_taken', { branch })
    await discard(worktree)
    try {
      await requireLfs(root, start)
      const args = [
        'update-ref',
        '--create-reflog',
        '-m',
        'branch: Created by Vigie',
        `refs/heads/${branch}`,
        start,
        '',
      ]
      await git(root, args, marked(path))
      await checkOut(worktree)
    } catch (error) {
      await discard(worktree)
      throw asRefusal(error, path)
    }
  })
}

/** Removes the folder and the branch, whatever they hold. */
export function discardWorktree(given: Worktree): Promise<void> {
  return changing(given, discard)
}

/** Checks the kept branch out again if the folder has gone. */
export async function restoreWorktree(given: Worktree): Promise<void> {
  // While this file exists, the folder is only half restored.
  const unfinished = `${await canonicalPath(given.path)}.restoring`
  const isWhole = async (): Promise<boolean> => (await exists(given.path)) && !(await exists(unfinished))
  if (await isWhole()) return
  await changing(given, async (worktree) => {
    const { root, path, branch } = worktree
    if (await isWhole()) return
    const head = await branchHead(root, branch)
    if (!head) throw new Refusal('missing', 'branch_gone', { branch, root })
    await requireLfs(root, head)
    await mkdir(dirname(path), { recursive: true })
    await writeFile(unfinished, '')
    try {
      await removeFolder(worktree)
      await checkOut(worktree)
    } catch (error) {
      await removeFolder(worktree)
      await rm(unfinished)
      throw asRefusal(error, path)
    }
    await rm(unfinished)
  })
}

/** Removes the folder if nothing would be lost with it. The branch stays. */
export async function removeWorktreeIfSafe(given: Worktree & { base: string }): Promise<Removal> {
  const { root } = given
  const path = await canonicalPath(given.path)
  return inTurn(path, async (): Promise<Removal> => {
    if (await holdsRepository(root, path)) return { removed: false, why: text('worktree_kept_checkout') }
    const checkout = await findLinkedCheckout(root, path)
    if (!checkout && (await exists(path))) return { removed: false, why: text('worktree_kept_unknown') }
    const why = checkout && (await reasonToKeep(checkout, given))
    if (why) return { removed: false, why }
    await removeFolder({ ...given, path })
    return { removed: true }
  })
}

/** Checks the names, waits for its turn, and ends any git that a crash left working on that folder. */
async function changing(given: Worktree, work: (worktree: Worktree) => Promise<void>): Promise<void> {
  const { root, branch } = given
  const path = await canonicalPath(given.path)
  if (!isBranchName(branch)) throw new Refusal('invalid', 'branch_name_invalid', { branch })
  await inTurn(path, async () => {
    if (await holdsRepository(root, path)) throw new Refusal('invalid', 'worktree_is_checkout', { path })
    await Promise.all((await findByArgument(markOf(path))).map(endProcessTree))
    await work({ root, path, branch })
  })
}

/** A setting with no effect, by which a git that outlived Vigie is found among the running processes. */
function markOf(path: string): string {
  return `vigie.worktree=${createHash('sha256').update(path).digest('hex')}`
}

function marked(path: string): GitOptions {
  return { config: [markOf(path)], timeoutMs: checkoutTimeoutMs }
}

async function checkOut({ root, path, branch }: Worktree): Promise<void> {
  const hasSubmodules = await withWorktreeList(root, async () => {
    await git(root, ['worktree', 'add', '--quiet', '--', path, branch], marked(path))
    if (!(await exists(join(path, '.gitmodules')))) return false
    // This step writes the configuration that all worktrees share; the slow one below does not.
    await git(path, ['submodule', '--quiet', 'init'], marked(path))
    return true
  })
  if (hasSubmodules) await git(path, ['submodule', '--quiet', 'update', '--init', '--recursive'], marked(path))
  await copyIncludedFiles(root, path)
}

/** Without git-lfs, git either fails obscurely or checks out pointers in place of the files. */
async function requireLfs(root: string, commit: string): Promise<void> {
  const rule = '^[[:space:]]*[^#[:space:]].*[[:space:]]filter=lfs([[:space:]]|$)'
  const usesLfs = await askGit(root, ['grep', '-q', '-E', '-e', rule, commit, '--', ':(glob)**/.gitattributes'])
  if (usesLfs === null || (await tryGit(root, ['lfs', 'version'])).exitCode === 0) return
  throw new Refusal('missing', 'git_lfs_missing')
}

/** Whether a branch of that name is somebody's, and not left from an earlier try. */
async function holdsOtherWork({ root, path, branch }: Worktree, start: string): Promise<boolean> {
  const head = await branchHead(root, branch)
  if (!head) return false
  const checkouts = await checkoutsOf(root, branch)
  if (checkouts.length > 0) return checkouts.some((checkout) => checkout.folder !== path)
  if (head === start) return false
  return (await refsContaining(root, head)).every((ref) => ref === `refs/heads/${branch}`)
}

async function discard(worktree: Worktree): Promise<void> {
  const { root, path, branch } = worktree
  const ref = `refs/heads/${branch}`
  await removeFolder(worktree)
  // Only a killed git of an earlier try can have left this lock.
  await unlessMissing(rm(join(await commonGitDir(root), `${ref}.lock`)))
  if (!(await branchHead(root, branch)) || (await checkoutsOf(root, branch)).length > 0) return
  await git(root, ['update-ref', '-d', ref], marked(path))
}

/** `git worktree remove` refuses what is half made or has submodules, and `prune` would take other people's too. */
async function removeFolder({ root, path }: Worktree): Promise<void> {
  const everything = { recursive: true, force: true, maxRetries: 3 }
  // Moved aside first, so that a crash never leaves a half-emptied folder that looks like uncommitted work.
  const aside = `${path}.removing`
  await unlessMissing(rm(aside, everything))
  await unlessMissing(rename(path, aside))
  const checkout = await findLinkedCheckout(root, path)
  if (checkout) await withWorktreeList(root, () => rm(checkout.gitDir, everything))
  await unlessMissing(rm(aside, everything))
}

function asRefusal(error: unknown, path: string): Refusal {
  if (error instanceof Refusal) return error
  return new Refusal('conflict', 'worktree_failed', {
    path,
    output: error instanceof Error ? error.message : `${error}`,
  })
}
