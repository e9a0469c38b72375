import { randomUUID } from 'node:crypto'
import { git } from '../git.ts'
import { allowedMethods, findRepo, type MergeMethod, ownerOf, type Pr, prUrl, type Repo, type Repos } from './model.ts'
import { complete, type Reply } from './openapi.ts'
import { addPr, branchesOf, hasConflicts, mergePr, refresh } from './repositories.ts'

export interface RestState {
  repos: Repos
  origin: string
  /** Enterprise Server lacks it. */
  mergeAsync: boolean
  /** Keeps asynchronous merges pending. */
  holdMerges: boolean
  merges: { uuid: string; pr: Pr; sha: string; method?: MergeMethod; result?: object }[]
}

const say = (status: number, message: string): Reply => ({ status, body: { message } })
const notFound = say(404, 'Not Found')

function invalid(error: object): Reply {
  const errors = [{ resource: 'PullRequest', code: 'custom', ...error }]
  return { status: 422, body: { message: 'Validation Failed', documentation_url: '', errors } }
}

function prBody(pr: Pr): unknown {
  return complete('pull-request', {
    number: pr.number,
    html_url: prUrl(pr),
    title: pr.title,
    state: pr.state === 'open' ? 'open' : 'closed',
    merged: pr.state === 'merged',
    head: { ref: pr.branch, sha: pr.head },
    base: { ref: pr.base },
    stack: pr.stackPosition ? { position: pr.stackPosition } : null,
  })
}

function create(repos: Repos, repo: Repo, { head, head_repo, base, title, body = '' }): Reply {
  const [branch, owner = ownerOf(repo)] = head.split(':').reverse()
  const network = [repo, ...[...repos.values()].filter((one) => one.parent === repo)]
  const ownersRepo = network.find((one) => ownerOf(one).toLowerCase() === owner.toLowerCase())
  const source = head_repo ? findRepo(repos, head_repo) : ownersRepo
  const tip = source && branchesOf(source).get(branch)
  if (!source || !tip) return invalid({ field: 'head', code: 'invalid' })
  if (!branchesOf(repo).has(base)) return invalid({ field: 'base', code: 'invalid' })
  if (!title || [...title].length > 256) return invalid({ field: 'title', code: 'invalid' })
  if ([...body].length > 65_536) return invalid({ message: 'body is too long' })
  if (repo.prs.some((pr) => pr.state === 'open' && pr.source === source && pr.branch === branch && pr.base === base))
    return invalid({ message: `A pull request already exists for ${owner}:${branch}.` })
  git(repo.path, 'fetch', '--quiet', source.path, tip)
  if (!git(repo.path, 'rev-list', `refs/heads/${base}..${tip}`))
    return invalid({ message: `No commits between ${base} and ${branch}` })
  return { status: 201, body: prBody(addPr(repo, { branch, base, source, title, body })) }
}

function mergeNow(pr: Pr, sha = pr.head, method: MergeMethod = 'merge'): Reply {
  if (pr.state !== 'open' || pr.draft || hasConflicts(pr)) return say(405, 'Pull Request is not mergeable')
  if (sha !== pr.head) return say(409, 'Head branch was modified. Review and try the merge again.')
  if (pr.blockedBy) return say(405, pr.blockedBy)
  if (pr.repo.mergeQueue) return say(405, 'Changes must be made through the merge queue')
  if (!allowedMethods(pr.repo).includes(method)) return say(405, `The ${method} method is not allowed.`)
  return { status: 200, body: { sha: mergePr(pr, method), merged: true, message: 'Merged.' } }
}

const merged = (pr: Pr) => ({ status: 'merged', details: { message: 'Merged.', sha: pr.mergeCommit } })
const failed = (message: string) => ({ status: 'failed', details: { message } })
const enqueued = { status: 'enqueued', details: { message: 'In the merge queue.' } }

function pending({ uuid, sha, method }: RestState['merges'][number]) {
  const options = { merge_method: method ?? 'default', merge_action: 'default', expected_head_sha: sha }
  return { status: 'pending', details: { message: 'In progress.', uuid, ...options } }
}

function startMerge(state: RestState, pr: Pr, { sha = pr.head, merge_method }): Reply {
  if (pr.state === 'merged' || pr.enqueued) return { status: 200, body: pr.enqueued ? enqueued : merged(pr) }
  if (pr.state === 'closed' || pr.draft) return { status: 400, body: failed('Pull request is closed or a draft.') }
  const earlier = state.merges.find((merge) => merge.pr === pr && !merge.result)
  if (earlier) return { status: 409, body: pending(earlier) }
  const merge = { uuid: randomUUID(), pr, sha, method: merge_method }
  state.merges.push(merge)
  return { status: 202, body: pending(merge) }
}

function runMerge({ pr, sha, method }: RestState['merges'][number]): object {
  if (pr.repo.mergeQueue && sha === pr.head && !pr.blockedBy) {
    pr.enqueued = true
    return enqueued
  }
  const { status, body } = mergeNow(pr, sha, method)
  return status === 200 ? merged(pr) : failed(body.message)
}

export function answerRest(state: RestState, id: string, params: Record<string, string>, body, path: string): Reply {
  const asked = `${params.owner}/${params.repo}`
  const repo = findRepo(state.repos, asked)
  if (!repo || (id.includes('merge-async') && !state.mergeAsync)) return notFound
  if (repo.name.toLowerCase() !== asked.toLowerCase())
    return { ...say(body ? 307 : 301, 'Moved'), headers: { location: state.origin + path.replace(asked, repo.name) } }
  refresh(repo)

  if (id === 'pulls/create') return create(state.repos, repo, body)
  if (id === 'repos/get-collaborator-permission-level') {
    if (repo.readOnly) return say(403, 'Must have push access to view collaborator permission.')
    const permission = repo.permissions.get(params.username)
    return permission ? { status: 200, body: { permission, role_name: permission, user: null } } : notFound
  }
  if (id === 'actions/download-job-logs-for-workflow-run') {
    const check = repo.prs.flatMap((pr) => pr.checks).find((one) => one.id === Number(params.job_id))
    if (check?.from !== 'actions') return notFound
    return check.logExpired
      ? say(410, 'Gone')
      : { status: 302, headers: { location: `${state.origin}/logs/${check.id}` } }
  }

  const pr = repo.prs.find(({ number }) => number === Number(params.pull_number))
  if (!pr) return notFound
  if (id === 'pulls/get') return { status: 200, body: prBody(pr) }
  if (repo.readOnly) return say(403, 'Resource not accessible by personal access token')
  if (id === 'pulls/merge') return mergeNow(pr, body.sha, body.merge_method)
  if (id === 'pulls/merge-async') return startMerge(state, pr, body)
  if (id === 'pulls/update') {
    if (pr.state === 'merged') return invalid({ message: 'A merged pull request cannot change state.' })
    Object.assign(pr, body, { enqueued: false })
    return { status: 200, body: prBody(pr) }
  }
  const merge = state.merges.find(({ uuid }) => uuid === params.uuid)
  if (!merge) return notFound
  if (!state.holdMerges) merge.result ??= runMerge(merge)
  return { status: 200, body: merge.result ?? pending(merge) }
}
