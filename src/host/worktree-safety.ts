import { join, sep } from 'node:path'
import { shortHash } from '../rules/prs/pr.ts'
import { type Text, text } from '../rules/text/text.ts'
import { type Checkout, commonGitDir, operationUnderWay, uncommittedChanges } from './checkouts.ts'
import { canonicalPath, exists, isFolder, listPaths } from './files.ts'
import { askGit, git, lines } from './git.ts'
import { baseCommits, findLanding } from './landing.ts'
import { commitsAhead, commitsNotLanded } from './own-work.ts'
import { branchHead, refsContaining } from './refs.ts'

// A worktree's submodules are clones of its own, which go with it.
const printIfUnpushed = 'test -z "$(git rev-list -1 --all --not --remotes --tags)" || printf "%s\\n" "$displaypath"'

/** Whether removing that folder would take a repository, or the checkout that Vigie works from, with it. */
export async function holdsRepository(root: string, path: string): Promise<boolean> {
  const inside = join(await canonicalPath(path), sep)
  const precious = [await canonicalPath(root), await commonGitDir(root)]
  return precious.some((folder) => join(folder, sep).startsWith(inside)) || isFolder(join(path, '.git'))
}

/** What removing a worktree would lose, or null if nothing. Its folder may already have gone. */
export async function reasonToKeep(
  checkout: Checkout,
  { root, branch, base }: { root: string; branch: string; base: string },
): Promise<Text | null> {
  if (await exists(join(checkout.gitDir, 'locked'))) return text('worktree_kept_locked')
  const operation = await operationUnderWay(checkout)
  if (operation) return text('worktree_kept_busy', { operation })
  const inFolder = (await exists(checkout.folder)) ? await reasonInFolder(checkout.folder) : null
  if (inFolder) return inFolder

  const head = await askGit(checkout.gitDir, ['--git-dir=.', 'rev-parse', '--quiet', '--verify', 'HEAD'])
  const bases = await baseCommits(root, base)
  if (!head || (await findLanding(root, head, bases))) return null
  const commit = shortHash(head)
  if ((await refsContaining(root, head)).length === 0) return text('worktree_kept_commit', { commit })
  if (head !== (await branchHead(root, branch))) return null
  // A squashed branch looks finished with, so a commit made on it afterwards is easily thrown away with it.
  const ahead = await commitsAhead(root, head, bases)
  const isPartlySquashed = (await commitsNotLanded(root, ahead, bases)).length < ahead.length
  return isPartlySquashed ? text('worktree_kept_late_commit', { commit }) : null
}

async function reasonInFolder(folder: string): Promise<Text | null> {
  if (!(await exists(join(folder, '.git')))) return text('worktree_kept_unknown')
  const paths = (await uncommittedChanges(folder)).map((change) => change.path)
  if (paths.length > 0) return text('worktree_kept_dirty', { paths: listPaths(paths) })
  // A repository committed inside the worktree without being declared has no other home either.
  const gitlinks = lines(await git(folder, ['ls-files', '--stage'])).filter((entry) => entry.startsWith('160000 '))
  for (const path of gitlinks.map((entry) => entry.slice(entry.indexOf('\t') + 1))) {
    if (await isFolder(join(folder, path, '.git'))) return text('worktree_kept_submodule', { path })
  }
  if (gitlinks.length === 0 || !(await exists(join(folder, '.gitmodules')))) return null
  const [path] = lines(await git(folder, ['submodule', '--quiet', 'foreach', '--recursive', printIfUnpushed]))
  return path ? text('worktree_kept_submodule', { path }) : null
}
