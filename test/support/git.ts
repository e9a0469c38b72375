import { execFileSync } from 'node:child_process'
import { mkdirSync, realpathSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** Keeps the machine's git settings out, and lets submodules be cloned from folders. */
export const isolatedGitEnv = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_ALLOW_PROTOCOL: 'file',
}

export function git(cwd: string, ...args: string[]): string {
  const env = { PATH: process.env.PATH, LC_ALL: 'C', GIT_EDITOR: 'true', ...isolatedGitEnv }
  return execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trim()
}

export function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
}

/** A repository with one commit and an identity of its own. Returns its real path. */
export function makeRepo(
  parentDir: string,
  options: { name?: string; branch?: string; files?: Record<string, string> } = {},
): string {
  const { name = 'repo', branch = 'main', files = { 'README.md': '# Test\n' } } = options
  const root = join(parentDir, name)
  mkdirSync(root, { recursive: true })
  git(root, 'init', '--quiet', `--initial-branch=${branch}`)
  setIdentity(root)
  writeFiles(root, files)
  git(root, 'add', '--all')
  git(root, 'commit', '--quiet', '--allow-empty', '--message', 'First commit')
  return realpathSync(root)
}

export function cloneRepo(origin: string, path: string): string {
  git(origin, 'clone', '--quiet', '.', path)
  setIdentity(path)
  return realpathSync(path)
}

export function setIdentity(root: string): void {
  git(root, 'config', 'user.name', 'Test')
  git(root, 'config', 'user.email', 'test@example.com')
}

/** Commits that file alone. Returns the commit. */
export function commitFile(cwd: string, name: string, content: string): string {
  writeFiles(cwd, { [name]: content })
  git(cwd, 'add', '--', name)
  git(cwd, 'commit', '--quiet', '--message', `Write ${name}`, '--', name)
  return git(cwd, 'rev-parse', 'HEAD')
}
