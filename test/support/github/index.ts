import { createHmac, randomUUID } from 'node:crypto'
import { mkdirSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { git } from '../git.ts'
import type { Failure, FailureKind } from './failures.ts'
import {
  allowedMethods,
  type Check,
  type Comment,
  findRepo,
  HOST,
  type MergeMethod,
  nextNumber,
  type Permission,
  type Pr,
  prUrl,
  type Repo,
  type RepoOptions,
  urlOf,
} from './model.ts'
import { addPr, commitOn, createRepo, defaultBranch, hasConflicts, mergePr, refresh, seedPrs } from './repositories.ts'
import { type ServerState, serve } from './server.ts'

type Quirks = Pick<Pr, 'stackPosition' | 'computing' | 'blockedBy' | 'error'>

/**
 * A GitHub on loopback, over bare repositories in `folder`. Each repository is named `owner/name`. Requests and
 * replies are checked against GitHub's published schemas, and `close` rejects if any broke them.
 */
export async function startGitHub(folder: string, { mergeAsync = true } = {}) {
  const root = join(folder, HOST)
  const token = `token-${randomUUID()}`
  const state: ServerState = {
    repos: new Map(),
    origin: '',
    token,
    failure: null,
    calls: [],
    violations: [],
    merges: [],
    mergeAsync,
    holdMerges: false,
  }
  const stop = await serve(state)
  let lastId = 0

  function repoNamed(name: string): Repo {
    const repo = findRepo(state.repos, name)
    if (!repo) throw new Error(`${name} is not hosted`)
    refresh(repo)
    return repo
  }

  function prOf(name: string, number: number): Pr {
    const pr = repoNamed(name).prs.find((one) => one.number === number)
    if (!pr) throw new Error(`${name} has no PR ${number}`)
    return pr
  }

  function add(name: string, from: string, options: RepoOptions, parent: Repo | null = null): Repo {
    const repo = { ...createRepo(root, name, from, options), parent }
    state.repos.set(name.toLowerCase(), repo)
    return repo
  }

  const change = (name: string, number: number, fields: Partial<Pr>) => void Object.assign(prOf(name, number), fields)

  function summary(pr: Pr) {
    const { number, title, body, state, draft, branch, base, head, mergeCommit, enqueued } = pr
    return { number, url: prUrl(pr), title, body, state, draft, branch, base, head, mergeCommit, enqueued }
  }

  return {
    /** The value of `github:` in config.yaml. */
    settings: { hosts: { [HOST]: { api: `${state.origin}/api/v3` } } },
    env: { GH_ENTERPRISE_TOKEN: token },
    calls: state.calls,

    /** Makes it the checkout's `origin`, and returns its folder. A fork's parent is made too, and gets the options. */
    host(checkout: string, name: string, { forkOf, ...options }: RepoOptions & { forkOf?: string } = {}): string {
      const parent = forkOf ? (findRepo(state.repos, forkOf) ?? add(forkOf, checkout, options)) : null
      const repo = add(name, checkout, parent ? {} : options, parent)
      git(checkout, 'config', `url.${root}/.insteadOf`, `https://${HOST}/`)
      git(checkout, 'config', 'remote.origin.url', `${urlOf(repo)}.git`)
      git(checkout, 'config', 'remote.origin.fetch', '+refs/heads/*:refs/remotes/origin/*')
      git(checkout, 'fetch', '--quiet', 'origin')
      git(checkout, 'remote', 'set-head', 'origin', '--auto')
      return repo.path
    },
    rename(name: string, newName: string) {
      const repo = Object.assign(repoNamed(name), { name: newName })
      state.repos.set(newName.toLowerCase(), repo)
      mkdirSync(dirname(join(root, newName)), { recursive: true })
      symlinkSync(repo.path, join(root, `${newName}.git`))
    },
    deleteRepo: (name: string) => void Object.assign(repoNamed(name), { deleted: true }),
    /** Someone else's push. A new branch starts from the default one. Returns the commit. */
    commit: (name: string, branch: string, file: string, content: string) =>
      commitOn(repoNamed(name), branch, file, content),
    deleteBranch: (name: string, branch: string) => void git(repoNamed(name).path, 'branch', '-D', branch),

    /** The branch must have been pushed, unless `from` is not hosted yet: that makes a stranger's fork with the branch. */
    openPr(name: string, pr: { branch: string; base?: string; from?: string; draft?: boolean; title?: string }) {
      const repo = repoNamed(name)
      const { from = name, base = defaultBranch(repo), ...fields } = pr
      if (!findRepo(state.repos, from)) commitOn(add(from, repo.path, {}, repo), pr.branch, 'stranger.txt', from)
      const { number, url } = summary(addPr(repo, { ...fields, base, source: repoNamed(from) }))
      return { number, url }
    },
    seedPrs: (name: string, count: number) => seedPrs(repoNamed(name), count).map(summary),
    prs: (name: string) => repoNamed(name).prs.map(summary),
    /** Returns the merge commit. */
    merge(name: string, number: number, method: MergeMethod = 'merge', { deleteBranch = false } = {}): string {
      const pr = prOf(name, number)
      const commit = mergePr(pr, method)
      if (deleteBranch) git(pr.source.path, 'branch', '-D', pr.branch)
      return commit
    },
    closePr: (name: string, number: number) => change(name, number, { state: 'closed', enqueued: false }),
    setDraft: (name: string, number: number, draft = true) => change(name, number, { draft }),
    setQuirks: (name: string, number: number, quirks: Quirks) => change(name, number, quirks),
    dropFromQueue: (name: string, number: number) => change(name, number, { enqueued: false }),
    runQueue(name: string) {
      for (const pr of repoNamed(name).prs.filter(({ enqueued }) => enqueued)) {
        pr.enqueued = false
        if (!hasConflicts(pr)) mergePr(pr, allowedMethods(pr.repo)[0])
      }
    },
    holdMerges: (holdMerges: boolean) => void Object.assign(state, { holdMerges }),

    /** On the PR's present head, in place of an earlier run of that name. */
    setCheck(name: string, number: number, check: Pick<Check, 'name' | 'conclusion'> & Partial<Check>) {
      const pr = prOf(name, number)
      const others = pr.checks.filter((one) => one.name !== check.name || one.head !== pr.head)
      pr.checks = [...others, { id: ++lastId, head: pr.head, log: '', from: 'actions', ...check }]
    },
    comment(name: string, number: number, comment: Omit<Comment, 'id'> & { permission: Permission }) {
      const pr = prOf(name, number)
      pr.repo.permissions.set(comment.author, comment.permission)
      pr.comments.push({ id: ++lastId, ...comment })
    },
    addIssue(name: string, { title, body }: { title: string; body: string }) {
      const repo = repoNamed(name)
      const number = nextNumber(repo)
      repo.issues.push({ number, title, body })
      return { number, url: `${urlOf(repo)}/issues/${number}` }
    },
    /** A signed `pull_request` event, with the fields that say which PR it is about. */
    webhook(name: string, number: number, secret: string) {
      const pr = prOf(name, number)
      const body = JSON.stringify({
        action: pr.state === 'open' ? 'synchronize' : 'closed',
        number,
        pull_request: { number, html_url: prUrl(pr), head: { ref: pr.branch, sha: pr.head } },
        repository: { full_name: pr.repo.name, html_url: urlOf(pr.repo) },
      })
      const headers = {
        'content-type': 'application/json',
        'x-github-event': 'pull_request',
        'x-github-delivery': randomUUID(),
        'x-hub-signature-256': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`,
      }
      return { body, headers }
    },

    /** Lasts until `fail(null)`, or for a limit until `resetAt`. */
    fail(kind: FailureKind | null, options: Omit<Failure, 'kind'> = {}) {
      state.failure = kind && { kind, ...options }
    },
    /** The earlier token is refused from now on. */
    rotateToken(): string {
      state.token = `token-${randomUUID()}`
      return state.token
    },
    async close() {
      await stop()
      if (state.violations.length > 0) throw new Error(`GitHub's schema was broken:\n${state.violations.join('\n')}`)
    },
  }
}
