import { git, lines } from './git.ts'
import { findLanding } from './landing.ts'
import { changedPaths } from './merge-trees.ts'
import { forkPoint } from './refs.ts'

export interface Commit {
  hash: string
  subject: string
}

export interface Reflog {
  folder: string
  ref: string
}

const maxCommits = 100

/** The commits that the base lacks by ancestry, newest first. Merges that only catch up with the base are not work. */
export async function commitsAhead(root: string, head: string, bases: string[]): Promise<Commit[]> {
  const list = async (filter: string): Promise<Commit[]> => {
    const range = [head, ...bases.map((base) => `^${base}`), '--']
    const args = ['log', '--topo-order', `--max-count=${maxCommits}`, '--encoding=UTF-8', '--format=%H %s', filter]
    return lines(await git(root, [...args, ...range], { onlyAbout: [head, ...bases] })).map(parseCommit)
  }
  const commits = await list('--no-merges')
  if (commits.length > 0) return commits
  const merges = await list('--merges')
  if (merges.length === 0) return []
  const fork = await forkPoint(root, head, ...bases)
  return fork && (await changedPaths(root, fork, head)).length === 0 ? [] : merges
}

/** Of those commits, the ones that came after the newest that was squashed or rebased into the base. */
export async function commitsNotLanded(root: string, ahead: Commit[], bases: string[]): Promise<Commit[]> {
  for (const [index, { hash }] of ahead.entries()) {
    if (await findLanding(root, hash, bases)) return ahead.slice(0, index)
  }
  return ahead
}

/**
 * For a branch with nothing ahead of its base: its last commit of its own that reached the base, if any.
 * History cannot tell a branch that was fast-forwarded into the base from one that caught up with it. Reflogs can.
 */
export async function findLandedWork(
  root: string,
  head: string,
  bases: string[],
  reflogs: Reflog[],
): Promise<{ commit: string; landing: string } | null> {
  const made = (await Promise.all(reflogs.map(commitsMade))).flat()
  const [newest] = made
  if (!newest) return null
  const dropped = new Set(lines(await git(root, ['rev-list', '--stdin'], { input: `${made.join('\n')}\n^${head}\n` })))
  // The newest may have been squashed into the base before the branch was reset to it.
  for (const commit of new Set([newest, made.find((hash) => !dropped.has(hash)) ?? newest])) {
    const landing = await findLanding(root, commit, bases)
    if (landing) return { commit, landing }
  }
  return null
}

async function commitsMade({ folder, ref }: Reflog): Promise<string[]> {
  const args = ['log', '--walk-reflogs', '--ignore-missing', '--max-count=1000', '--format=%H %gs', ref, '--']
  const entries = lines(await git(folder, args)).map(parseCommit)
  return entries.filter(madeACommit).map((entry) => entry.hash)
}

function madeACommit({ hash, subject }: Commit): boolean {
  if (/^(commit|commit \((amend|initial|cherry-pick)\)|cherry-pick|revert|am):/.test(subject)) {
    return subject !== 'cherry-pick: fast-forward'
  }
  const rebasedOnto = /(?:\(finish\)|finished): \S+ onto ([0-9a-f]+)$/.exec(subject)?.[1]
  return rebasedOnto !== undefined && rebasedOnto !== hash
}

function parseCommit(line: string): Commit {
  const space = line.indexOf(' ')
  return { hash: line.slice(0, space), subject: line.slice(space + 1) }
}
