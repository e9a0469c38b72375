/**
 * Short cuts past git for the commonest questions, since starting it costs far more than the answer. Each knows only
 * an ordinary checkout's plain files, and gives undefined for anything else, which is then put to git.
 */

import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { isFullHash } from './hashes.ts'

function contentOf(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8')
  } catch {
    return undefined
  }
}

/** Not for a linked worktree or a submodule, nor where refs are kept in a table. */
export function plainGitDir(root: string): string | undefined {
  const gitDir = join(root, '.git')
  const has = (name: string): boolean => existsSync(join(gitDir, name))
  return has('HEAD') && has('objects') && !has('commondir') && !has('reftable') ? gitDir : undefined
}

export function branchInHeadFile(root: string): string | undefined {
  const gitDir = plainGitDir(root)
  const branch = gitDir && /^ref: refs\/heads\/(.+)\n$/.exec(contentOf(join(gitDir, 'HEAD')) ?? '')?.[1]
  // The branch may itself point to another.
  return branch && commitInBranchFile(root, branch) ? branch : undefined
}

/** A branch's own file outranks its packed copy. The name must be a valid one. */
export function commitInBranchFile(root: string, branch: string): string | undefined {
  const gitDir = plainGitDir(root)
  const content = gitDir && contentOf(join(gitDir, 'refs/heads', branch))?.trimEnd()
  return content && isFullHash(content) ? content : undefined
}

/** False only where there is certainly none. */
export function mayTrackRemotes(root: string): boolean {
  const gitDir = plainGitDir(root)
  return !gitDir || ['refs/remotes', 'packed-refs'].some((name) => existsSync(join(gitDir, name)))
}
