import { realpath } from 'node:fs/promises'
import { Refusal } from '../rules/refusal.ts'
import { mainCheckout } from './checkouts.ts'
import { isFolder } from './files.ts'
import { askGit, git, gitFailure, lines, tryGit } from './git.ts'
import { mayTrackRemotes } from './ref-files.ts'
import { branchTips, currentBranch, headCommit, listRemotes } from './refs.ts'

/** Finds the top of the checkout that holds a folder, and refuses one that tasks cannot start from. */
export async function inspectRepository(path: string): Promise<{ root: string }> {
  if (!(await isFolder(path))) throw new Refusal('invalid', 'folder_missing', { path })
  const folder = await realpath(path)
  const args = ['rev-parse', '--is-inside-work-tree']
  const inside = await tryGit(folder, args)
  if (inside.stderr.includes('not a git repository')) throw new Refusal('invalid', 'folder_not_a_repository', { path })
  if (inside.exitCode !== 0) throw gitFailure(path, args, inside)
  if (inside.stdout.trim() !== 'true') throw new Refusal('invalid', 'repository_bare', { path })
  const root = await realpath(await git(folder, ['rev-parse', '--show-toplevel']))
  if (!(await headCommit(root))) throw new Refusal('invalid', 'repository_has_no_commit', { path: root })
  return { root }
}

/** The remote's default branch, else the current one. When detached: a usual name, else one that holds HEAD. */
export async function defaultBranch(root: string): Promise<string> {
  for (const remote of mayTrackRemotes(root) ? await listRemotes(root) : []) {
    const prefix = `refs/remotes/${remote}/`
    const target = await askGit(root, ['symbolic-ref', '--quiet', `${prefix}HEAD`])
    if (target && (await askGit(root, ['rev-parse', '--quiet', '--verify', target]))) return target.slice(prefix.length)
  }
  const current = await currentBranch(root)
  if (current) return current
  const configured = lines(await askGit(root, ['config', 'init.defaultBranch']))
  for (const name of [...configured, 'main', 'master', 'trunk', 'develop']) {
    if ((await branchTips(root, name)).length > 0) return name
  }
  for (const relation of ['--points-at=HEAD', '--contains=HEAD', '--merged=HEAD']) {
    const name = await git(root, ['for-each-ref', '--count=1', '--format=%(refname:lstrip=2)', relation, 'refs/heads'])
    if (name) return name
  }
  throw new Refusal('conflict', 'base_unknown', { root })
}

/** The local branch wins over its remote-tracking one, since the local forge merges there. */
export async function resolveBase(root: string, configured: string | null): Promise<{ base: string; commit: string }> {
  const base = configured ?? (await defaultBranch(root))
  const [tip] = await branchTips(root, base)
  if (!tip) throw new Refusal('missing', 'base_missing', { base, root })
  return { base, commit: tip.commit }
}

/** Null when the branch or the file does not exist. */
export async function readCommittedFile(root: string, branch: string, file: string): Promise<string | null> {
  const [tip] = await branchTips(root, branch)
  if (!tip) return null
  const args = ['cat-file', '--batch', '--follow-symlinks']
  const object = await git(root, args, { input: `${tip.commit}:${file}\n`, onlyAbout: [tip.commit] })
  const header = /^[0-9a-f]+ blob \d+\n/.exec(object)
  return header ? object.slice(header[0].length) : null
}

/** Null when the folder is in no repository, or in one with no commit. `root` is the main checkout. */
export async function describeCheckout(
  folder: string,
): Promise<{ root: string; branch: string | null; head: string } | null> {
  if (!(await isFolder(folder))) return null
  const { exitCode, stdout } = await tryGit(await realpath(folder), ['rev-parse', '--show-toplevel'])
  if (exitCode !== 0) return null
  const top = stdout.replace(/\n$/, '')
  const [head, branch, main] = await Promise.all([headCommit(top), currentBranch(top), mainCheckout(top)])
  return head ? { root: main?.folder ?? top, branch, head } : null
}
