import { cp } from 'node:fs/promises'
import { join } from 'node:path'
import { exists } from './files.ts'
import { askGit, checkoutTimeoutMs, git, records } from './git.ts'

const listName = '.worktreeinclude'

/** Copies the ignored files that `.worktreeinclude` lists from the repository's checkout to a new worktree. */
export async function copyIncludedFiles(root: string, worktree: string): Promise<void> {
  const list = join((await exists(join(root, listName))) ? root : worktree, listName)
  if (!(await exists(list))) return
  const args = ['ls-files', '-z', '--others', '--ignored', `--exclude-from=${list}`]
  // The prefix keeps a name that starts with a colon from being read as a pattern.
  const listed = records(await git(root, args, { timeoutMs: checkoutTimeoutMs })).map((path) => `./${path}`)
  // A file that the worktree does not ignore too would end up in a commit, secrets and all.
  for (const path of await ignoredIn(worktree, await ignoredIn(root, listed))) {
    await cp(join(root, path), join(worktree, path), { recursive: true, verbatimSymlinks: true })
  }
}

async function ignoredIn(folder: string, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return []
  const options = { input: `${paths.join('\0')}\0`, timeoutMs: checkoutTimeoutMs }
  return records(await askGit(folder, ['check-ignore', '-z', '--stdin'], options))
}
