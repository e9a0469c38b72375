import { readdir, realpath } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { canonicalPath, exists, readLine, unlessMissing } from './files.ts'
import { git, lines, records, tryGit } from './git.ts'
import { plainGitDir } from './ref-files.ts'
import { serialByKey } from './serial.ts'

export interface Checkout {
  folder: string
  /** Where git keeps this checkout's HEAD and index. */
  gitDir: string
}

export interface Change {
  path: string
  /** It differs from the index, or is untracked. Otherwise it is only staged. */
  inFolder: boolean
}

const inTurn = serialByKey()

const operationFiles = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  sequencer: 'cherry-pick',
}

/** The git folder that all of a repository's checkouts share. */
export async function commonGitDir(root: string): Promise<string> {
  const plain = plainGitDir(root)
  if (plain) return realpath(plain)
  return realpath(resolve(await realpath(root).catch(() => root), await git(root, ['rev-parse', '--git-common-dir'])))
}

/** Git fails on a worktree that another git is half-way through adding, so changes to the list take turns. */
export async function withWorktreeList<Result>(root: string, work: () => Promise<Result>): Promise<Result> {
  return inTurn(await commonGitDir(root), work)
}

/** Read from git's own records, since `git worktree list` fails on one that a crash left half written. */
async function linkedCheckouts(root: string): Promise<Checkout[]> {
  const parent = join(await commonGitDir(root), 'worktrees')
  const checkouts: Checkout[] = []
  for (const name of (await unlessMissing(readdir(parent))) ?? []) {
    const gitDir = join(parent, name)
    const link = await readLine(join(gitDir, 'gitdir'))
    if (link) checkouts.push({ folder: dirname(resolve(gitDir, link)), gitDir })
  }
  return checkouts
}

export async function findLinkedCheckout(root: string, path: string): Promise<Checkout | null> {
  const folder = await canonicalPath(path)
  return (await linkedCheckouts(root)).find((checkout) => checkout.folder === folder) ?? null
}

/** Null when the repository is bare. */
export async function mainCheckout(folder: string): Promise<Checkout | null> {
  const gitDir = await commonGitDir(folder)
  // A submodule's git folder names its checkout; an ordinary one sits inside it.
  for (const candidate of [folder, gitDir, dirname(gitDir)]) {
    const { exitCode, stdout } = await tryGit(candidate, ['rev-parse', '--show-toplevel', '--absolute-git-dir'])
    const [top, itsGitDir] = lines(stdout)
    if (exitCode === 0 && top && itsGitDir === gitDir) return { folder: top, gitDir }
  }
  return null
}

/** The checkouts that have a branch checked out, or are rebasing it. Their folders may have gone. */
export async function checkoutsOf(root: string, branch: string): Promise<Checkout[]> {
  const ref = `refs/heads/${branch}`
  const main = await mainCheckout(root)
  const found: Checkout[] = []
  for (const checkout of [...(main ? [main] : []), ...(await linkedCheckouts(root))]) {
    const files = ['rebase-merge/head-name', 'rebase-apply/head-name']
    const rebasing = await Promise.all(files.map((file) => readLine(join(checkout.gitDir, file))))
    if (rebasing.includes(ref) || (await headRef(checkout)) === ref) found.push(checkout)
  }
  return found
}

export async function operationUnderWay({ gitDir }: Checkout): Promise<string | null> {
  for (const [file, operation] of Object.entries(operationFiles)) {
    if (await exists(join(gitDir, file))) return operation
  }
  return null
}

/** Staged, unstaged and untracked paths, submodules included, whatever the person's settings hide. */
export async function uncommittedChanges(folder: string): Promise<Change[]> {
  const args = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=none']
  const status = await git(folder, args, { config: ['status.showUntrackedFiles=all'] })
  return records(status).map((entry) => ({ path: entry.slice(3), inFolder: entry[1] !== ' ' }))
}

async function headRef({ gitDir }: Checkout): Promise<string | null> {
  const head = await readLine(join(gitDir, 'HEAD'))
  // The reftable format leaves only a placeholder in that file.
  if (head !== 'ref: refs/heads/.invalid') return head?.replace(/^ref: /, '') ?? null
  return (await tryGit(gitDir, ['--git-dir=.', 'symbolic-ref', '--quiet', 'HEAD'])).stdout.trimEnd()
}
