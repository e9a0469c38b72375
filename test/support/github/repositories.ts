import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { commitFile, git, isolatedGitEnv, setIdentity } from '../git.ts'
import { type MergeMethod, nextNumber, type Pr, type Repo, type RepoOptions } from './model.ts'

export function createRepo(folder: string, name: string, from: string, options: RepoOptions = {}): Repo {
  const path = `${folder}/${name}.git`
  git(from, 'clone', '--quiet', '--bare', '.', path)
  setIdentity(path)
  return { ...options, name, path, parent: null, deleted: false, prs: [], issues: [], permissions: new Map() }
}

export function branchesOf(repo: Repo): Map<string, string> {
  const listed = git(repo.path, 'for-each-ref', '--format=%(refname:strip=2) %(objectname)', 'refs/heads')
  return new Map(listed.split('\n').map((line) => line.split(' ') as [string, string]))
}

export const defaultBranch = (repo: Repo): string => git(repo.path, 'symbolic-ref', '--short', 'HEAD')

/** Follows what was pushed since the last look. As on GitHub, deleting a branch closes its PR. */
export function refresh(repo: Repo): void {
  const open = repo.prs.filter((pr) => pr.state === 'open')
  const branches = new Map([...new Set(open.map((pr) => pr.source))].map((source) => [source, branchesOf(source)]))
  for (const pr of open) {
    const head = pr.source.deleted ? undefined : branches.get(pr.source)?.get(pr.branch)
    if (!head) Object.assign(pr, { state: 'closed', enqueued: false })
    else if (head !== pr.head) Object.assign(pr, { head: fetchHead(pr), enqueued: false })
  }
}

function fetchHead({ repo, source, branch, number }: Pr): string {
  git(repo.path, 'fetch', '--quiet', source.path, `+refs/heads/${branch}:refs/pull/${number}/head`)
  return git(repo.path, 'rev-parse', `refs/pull/${number}/head`)
}

export function addPr(repo: Repo, fields: Partial<Pr> & Pick<Pr, 'branch' | 'base' | 'source'>): Pr {
  const blank = { title: fields.branch, body: '', draft: false, head: '', mergeCommit: null, enqueued: false }
  const pr: Pr = { ...blank, number: nextNumber(repo), repo, state: 'open', checks: [], comments: [], ...fields }
  pr.head ||= fetchHead(pr)
  repo.prs.push(pr)
  return pr
}

const knownConflicts = new Map<string, boolean>()

export function hasConflicts(pr: Pr, base = branchesOf(pr.repo).get(pr.base)): boolean {
  const key = `${base} ${pr.head}`
  try {
    if (!knownConflicts.has(key)) git(pr.repo.path, 'merge-tree', '--write-tree', `${base}`, pr.head)
  } catch (error) {
    if (error.status !== 1) throw error
    knownConflicts.set(key, true)
  }
  if (!knownConflicts.has(key)) knownConflicts.set(key, false)
  return knownConflicts.get(key) === true
}

/** Moves a branch, which starts from the default one if it is new, to what `change` commits in a checkout. */
function changeBranch(repo: Repo, branch: string, change: (checkout: string) => void): string {
  const checkout = `${repo.path}-${randomUUID()}`
  git(repo.path, 'worktree', 'add', '--quiet', '--detach', checkout, branchesOf(repo).get(branch) ?? 'HEAD')
  try {
    change(checkout)
    git(checkout, 'update-ref', `refs/heads/${branch}`, 'HEAD')
    return git(checkout, 'rev-parse', 'HEAD')
  } finally {
    git(repo.path, 'worktree', 'remove', '--force', checkout)
  }
}

export function commitOn(repo: Repo, branch: string, file: string, content: string): string {
  return changeBranch(repo, branch, (checkout) => commitFile(checkout, file, content))
}

export function mergePr(pr: Pr, method: MergeMethod): string {
  if (pr.state !== 'open') throw new Error(`#${pr.number} is ${pr.state}`)
  const message = `--message=${pr.title} (#${pr.number})`
  const mergeCommit = changeBranch(pr.repo, pr.base, (checkout) => {
    // The trailer gives each commit a new hash, as GitHub's rebase does.
    if (method === 'rebase') git(checkout, 'cherry-pick', '-x', '--no-merges', `HEAD..${pr.head}`)
    else git(checkout, 'merge', method === 'squash' ? '--squash' : '--no-ff', message, pr.head)
    if (method === 'squash') git(checkout, 'commit', message)
  })
  Object.assign(pr, { state: 'merged', mergeCommit, enqueued: false })
  return mergeCommit
}

/** Each has a branch with one commit on top of the default branch, all written by one git. */
export function seedPrs(repo: Repo, count: number): Pr[] {
  const base = defaultBranch(repo)
  const baseHead = branchesOf(repo).get(base)
  const names = Array.from({ length: count }, (_, index) => `seed-${nextNumber(repo) + index}`)
  const commits = names.map((name) => {
    const data = `data ${name.length}\n${name}`
    const committer = 'committer Test <test@example.com> 1700000000 +0000'
    return `commit refs/heads/${name}\n${committer}\n${data}\nfrom ${baseHead}\nM 644 inline ${name}\n${data}\n`
  })
  const env = { PATH: process.env.PATH, ...isolatedGitEnv }
  execFileSync('git', ['fast-import', '--quiet'], { cwd: repo.path, env, input: commits.join('\n') })
  // Each query lists the branches, which is slow while every one is a file.
  git(repo.path, 'pack-refs', '--all')
  const heads = branchesOf(repo)
  return names.map((branch) => {
    knownConflicts.set(`${baseHead} ${heads.get(branch)}`, false)
    return addPr(repo, { branch, base, source: repo, head: heads.get(branch) })
  })
}
