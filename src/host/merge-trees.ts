import { mkdir, mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { commonGitDir } from './checkouts.ts'
import { checkoutTimeoutMs, git, gitFailure, lines, records, tryGit } from './git.ts'

export type MergedTree = { tree: string } | { conflicts: string[] }

/** What merging two commits would give. Touches no checkout, index or ref. */
export async function mergeTrees(root: string, ours: string, theirs: string): Promise<MergedTree> {
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ours, theirs]
  const result = await tryGit(root, args)
  const [tree, ...conflicts] = records(result.stdout)
  if (tree && result.exitCode === 0) return { tree }
  if (tree && result.exitCode === 1) return { conflicts }
  if (/usage: git merge-tree|unknown rev --write-tree/.test(result.stderr)) return mergeInScratch(root, ours, theirs)
  throw gitFailure(root, args, result)
}

/** Before 2.38 git can only merge in a checkout. An empty folder with an index of its own will do. */
async function mergeInScratch(root: string, ours: string, theirs: string): Promise<MergedTree> {
  const scratch = await mkdtemp(join(tmpdir(), 'vigie-merge-'))
  try {
    const folder = join(scratch, 'files')
    await mkdir(folder)
    const options = {
      env: { GIT_DIR: await commonGitDir(root), GIT_WORK_TREE: folder, GIT_INDEX_FILE: join(scratch, 'index') },
      config: ['core.sparseCheckout=false', 'core.splitIndex=false', 'core.fsmonitor=', 'submodule.recurse=false'],
      timeoutMs: checkoutTimeoutMs,
    }
    const forks = lines(await git(root, ['merge-base', '--all', ours, theirs]))
    await git(folder, ['read-tree', ours], options)
    const args = ['merge-recursive', ...forks, '--', ours, theirs]
    const result = await tryGit(folder, args, options)
    if (result.exitCode === 0) return { tree: await git(folder, ['write-tree'], options) }
    if (result.exitCode !== 1) throw gitFailure(root, args, result)
    const unmerged = records(await git(folder, ['ls-files', '--unmerged', '-z'], options))
    return { conflicts: [...new Set(unmerged.map((entry) => entry.slice(entry.indexOf('\t') + 1)))] }
  } finally {
    await rm(scratch, { recursive: true, force: true })
  }
}

export async function changedPaths(root: string, from: string, to: string): Promise<string[]> {
  const args = ['diff-tree', '-r', '-z', '--name-only', '--ignore-submodules=none', from, to]
  return records(await git(root, args, { onlyAbout: [from, to] }))
}

/** Makes a commit that no branch holds yet. */
export async function commitTree(root: string, tree: string, parents: string[], subject: string): Promise<string> {
  const args = ['commit-tree', tree, ...parents.flatMap((parent) => ['-p', parent])]
  const input = `${subject.replace(/[\p{Cc}\s]+/gu, ' ').trim()}\n`
  return git(root, args, { input, env: await missingIdentity(root) })
}

async function missingIdentity(root: string): Promise<Record<string, string>> {
  const env: Record<string, string> = {}
  for (const role of ['GIT_AUTHOR', 'GIT_COMMITTER']) {
    if ((await tryGit(root, ['var', `${role}_IDENT`])).exitCode === 0) continue
    env[`${role}_NAME`] = 'Vigie'
    env[`${role}_EMAIL`] = 'vigie@localhost'
  }
  return env
}
