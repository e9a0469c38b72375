import { join, resolve } from 'node:path'
import { exists } from '../files.ts'
import { git, lines } from '../git.ts'
import { runShell } from '../shell.ts'
import type { RunLine } from './hooks.ts'

const OPERATIONS = {
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
}

/** How a repository's check and hooks are run. */
export interface Running {
  env: Record<string, string>
  timeoutMs: number
  signal: AbortSignal
}

export interface GitFolders {
  git: string
  index: string
  hooks: string
}

export interface Position {
  head: string
  /** Null when detached. */
  branch: string | null
}

export async function findGitFolders(root: string): Promise<GitFolders> {
  const found = await git(root, ['rev-parse', '--git-dir', '--git-path', 'index', '--git-path', 'hooks'])
  const [folder = '', index = '', hooks = ''] = lines(found).map((path) => resolve(root, path))
  return { git: folder, index, hooks }
}

export async function readPosition(root: string): Promise<Position> {
  const [head = '', ref = ''] = lines(await git(root, ['rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD', '--']))
  return { head, branch: ref.startsWith('refs/heads/') ? ref.slice('refs/heads/'.length) : null }
}

export async function operationUnderWay(folders: GitFolders): Promise<string | null> {
  for (const [mark, name] of Object.entries(OPERATIONS)) if (await exists(join(folders.git, mark))) return name
  return null
}

/** A command cut short by the server's own stop has not failed, so that is thrown. */
export function runIn(root: string, { env, timeoutMs, signal }: Running, more: Record<string, string> = {}): RunLine {
  return async (line) => {
    const result = await runShell(line, { cwd: root, timeoutMs, signal, env: { ...env, GIT_EDITOR: ':', ...more } })
    signal.throwIfAborted()
    return result
  }
}
