import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { git, isolatedGitEnv, setIdentity } from '../support/git.ts'

/** A repository's objects are in a pack of its name. */
export interface StoredRepo {
  root: string
  refs: Record<string, string>
  /** The branch of each worktree, by its path. */
  worktrees: Record<string, string>
}

function pipeToGit(cwd: string, input: string | Buffer, ...args: string[]) {
  return execFileSync('git', args, { cwd, input, env: { PATH: process.env.PATH, ...isolatedGitEnv } })
}

/** Also names the files that are not committed. */
export function packRepo(root: string, fixture: string): { repo: StoredRepo; uncommitted: string[] } {
  const objects = git(root, 'cat-file', '--batch-all-objects', '--batch-check=%(objectname)')
  writeFileSync(
    join(fixture, `${basename(root)}.pack`),
    pipeToGit(root, `${objects}\n`, 'pack-objects', '-q', '--stdout'),
  )
  const refs = git(root, 'for-each-ref', '--format=%(refname) %(objectname)').split('\n')
  const listed = git(root, 'worktree', 'list', '--porcelain').matchAll(
    /^worktree (.+)\nHEAD \w+\nbranch refs\/heads\/(.+)$/gm,
  )
  const worktrees = [...listed].map(([, path, branch]) => [path, branch])
  const uncommitted = worktrees.flatMap(([path]) =>
    git(path, 'ls-files', '-z', '--modified', '--others')
      .split('\0')
      .flatMap((name) => (name ? join(path, name) : [])),
  )
  return {
    repo: {
      root,
      refs: Object.fromEntries(refs.map((line) => line.split(' '))),
      worktrees: Object.fromEntries(worktrees.slice(1)),
    },
    uncommitted,
  }
}

export function unpackRepo({ root, refs, worktrees }: StoredRepo, fixture: string): void {
  mkdirSync(root)
  git(root, 'init', '--quiet', '--initial-branch=main')
  setIdentity(root)
  pipeToGit(root, readFileSync(join(fixture, `${basename(root)}.pack`)), 'unpack-objects', '-q')
  const creations = Object.entries(refs).map(([name, object]) => `create ${name} ${object}\n`)
  pipeToGit(root, creations.join(''), 'update-ref', '--stdin')
  git(root, 'reset', '--quiet', '--hard')
  for (const [path, branch] of Object.entries(worktrees)) git(root, 'worktree', 'add', '--quiet', path, branch)
}
