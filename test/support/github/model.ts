export const HOST = 'github.test'

export type MergeMethod = 'merge' | 'squash' | 'rebase'
export type Permission = 'admin' | 'write' | 'read' | 'none'

export interface Check {
  id: number
  head: string
  name: string
  /** Null while it runs. */
  conclusion: 'success' | 'failure' | 'timed_out' | 'cancelled' | null
  log: string
  /** A job of GitHub Actions has a log, another app's run a summary, and a commit status a description. */
  from: 'actions' | 'app' | 'status'
  logExpired?: boolean
}

export interface Comment {
  id: number
  author: string
  body: string
  path?: string
  line?: number
  /** Makes it the body of a review, or with `path` a line comment of that review. */
  review?: 'APPROVED' | 'CHANGES_REQUESTED' | 'COMMENTED' | 'PENDING'
  resolved?: boolean
  bot?: boolean
}

export interface Pr {
  number: number
  title: string
  body: string
  state: 'open' | 'merged' | 'closed'
  draft: boolean
  branch: string
  base: string
  head: string
  repo: Repo
  source: Repo
  mergeCommit: string | null
  enqueued: boolean
  checks: Check[]
  comments: Comment[]
  /** Its place in a stack, where 1 is the bottom. */
  stackPosition?: number
  /** GitHub has yet to work out whether it conflicts. */
  computing?: boolean
  /** What a branch rule says against merging it. */
  blockedBy?: string
  /** A GraphQL error, given in place of the PR or of its checks. */
  error?: { field: 'pullRequest' | 'statusCheckRollup'; type: string }
}

export interface RepoOptions {
  mergeQueue?: boolean
  mergeMethods?: MergeMethod[]
  /** The token has no write access. */
  readOnly?: boolean
}

export interface Repo extends RepoOptions {
  /** `owner/name` */
  name: string
  path: string
  parent: Repo | null
  deleted: boolean
  prs: Pr[]
  issues: { number: number; title: string; body: string }[]
  permissions: Map<string, Permission>
}

/** By every name that each has had, in lower case. */
export type Repos = Map<string, Repo>

export function findRepo(repos: Repos, name: string): Repo | undefined {
  const repo = repos.get(name.toLowerCase())
  return repo?.deleted ? undefined : repo
}

export const ownerOf = (repo: Repo): string => repo.name.split('/')[0]
export const urlOf = (repo: Repo): string => `https://${HOST}/${repo.name}`
export const prUrl = (pr: Pr): string => `${urlOf(pr.repo)}/pull/${pr.number}`
export const nextNumber = (repo: Repo): number => repo.prs.length + repo.issues.length + 1
export const allowedMethods = (repo: Repo): MergeMethod[] => repo.mergeMethods ?? ['merge', 'squash', 'rebase']
