import { schema as published } from '@octokit/graphql-schema'
import { buildClientSchema, GraphQLError, graphqlSync } from 'graphql'
import {
  allowedMethods,
  type Check,
  type Comment,
  findRepo,
  ownerOf,
  type Pr,
  prUrl,
  type Repo,
  type Repos,
  urlOf,
} from './model.ts'
import { branchesOf, hasConflicts, refresh } from './repositories.ts'

const schema = buildClientSchema(published.json.data ?? published.json)

/** An error that GitHub itself would give. Any other means that the query or the double broke the schema. */
function expectedError(type: string, message: string): never {
  throw new GraphQLError(message, { extensions: { type } })
}

function connection(items: object[]) {
  return ({ first, last, after }: { first?: number; last?: number; after?: string }) => {
    const size = first ?? last ?? 0
    if (size < 1 || size > 100) throw new Error('A connection needs `first` or `last`, from 1 to 100.')
    const start = last ? Math.max(0, items.length - last) : Number(after ?? 0)
    const pageInfo = { hasNextPage: start + size < items.length, endCursor: String(start + size) }
    return { totalCount: items.length, nodes: items.slice(start, start + size), pageInfo }
  }
}

function checkNode({ id, name, conclusion, log, from }: Check) {
  const result = conclusion?.toUpperCase() ?? null
  if (from === 'status')
    return { __typename: 'StatusContext', id: `SC_${id}`, context: name, state: result ?? 'PENDING', description: log }
  const checkSuite = { app: { slug: from === 'actions' ? 'github-actions' : 'other-ci' } }
  const summary = from === 'app' ? log : null
  return { __typename: 'CheckRun', id: `CR_${id}`, databaseId: id, name, conclusion: result, summary, checkSuite }
}

function rollup(checks: Check[]) {
  if (checks.length === 0) return null
  const failed = checks.some(({ conclusion }) => conclusion && conclusion !== 'success')
  const state = failed ? 'FAILURE' : checks.every((check) => check.conclusion) ? 'SUCCESS' : 'PENDING'
  return { state, contexts: connection(checks.map(checkNode)) }
}

function commentNode(repo: Repo, { id, author, body, bot, review = 'COMMENTED' }: Comment) {
  const canPush = ['admin', 'write'].includes(repo.permissions.get(author) ?? 'none')
  return {
    id: `C_${id}`,
    body,
    author: { __typename: bot ? 'Bot' : 'User', login: author },
    authorAssociation: author === ownerOf(repo) ? 'OWNER' : 'MEMBER',
    authorCanPushToRepository: canPush,
    isMinimized: false,
    state: review,
  }
}

function discussionFields({ repo, comments }: Pr) {
  // A line comment always belongs to a review, whose own body may be empty.
  const reviews = comments
    .filter((comment) => comment.review || comment.path)
    .map((comment) => ({ ...commentNode(repo, comment), ...(comment.path && { id: `R_${comment.id}`, body: '' }) }))
  const threads = comments
    .filter((comment) => comment.path)
    .map((comment) => {
      const node = commentNode(repo, comment)
      const state = comment.review === 'PENDING' ? 'PENDING' : 'SUBMITTED'
      const { path, line, resolved = false } = comment
      return { path, line, isResolved: resolved, comments: connection([{ ...node, state, pullRequestReview: node }]) }
    })
  return {
    comments: connection(comments.filter(({ review, path }) => !review && !path).map((one) => commentNode(repo, one))),
    reviews: (args) => connection(reviews.filter(({ state }) => args.states?.includes(state) ?? true))(args),
    reviewThreads: connection(threads),
  }
}

/** The objects that one query is run on. Git is asked about each repository once. */
function rootOf(repos: Repos) {
  const branches = new Map<Repo, Map<string, string>>()
  const failIfAsked = ({ error }: Pr, field: string) => error?.field === field && expectedError(error.type, 'Failed.')

  function mergeable(pr: Pr) {
    if (pr.state !== 'open' || pr.computing) return 'UNKNOWN'
    return hasConflicts(pr, branches.get(pr.repo)?.get(pr.base)) ? 'CONFLICTING' : 'MERGEABLE'
  }

  const prNode = (pr: Pr) => ({
    id: `PR_${pr.repo.name}#${pr.number}`,
    number: pr.number,
    url: prUrl(pr),
    title: pr.title,
    state: pr.state.toUpperCase(),
    isDraft: pr.draft,
    headRefOid: pr.head,
    headRefName: pr.branch,
    baseRefName: pr.base,
    isCrossRepository: pr.source !== pr.repo,
    headRepository: () => (pr.source.deleted ? null : repoNode(pr.source)),
    repository: () => repoNode(pr.repo),
    mergeCommit: pr.mergeCommit && { oid: pr.mergeCommit },
    isInMergeQueue: pr.enqueued,
    isMergeQueueEnabled: pr.repo.mergeQueue ?? false,
    mergeable: () => mergeable(pr),
    statusCheckRollup: () =>
      failIfAsked(pr, 'statusCheckRollup') || rollup(pr.checks.filter(({ head }) => head === pr.head)),
    ...discussionFields(pr),
  })

  const repoNode = (repo: Repo) => ({
    nameWithOwner: repo.name,
    parent: () => repo.parent && repoNode(repo.parent),
    mergeCommitAllowed: allowedMethods(repo).includes('merge'),
    squashMergeAllowed: allowedMethods(repo).includes('squash'),
    rebaseMergeAllowed: allowedMethods(repo).includes('rebase'),
    pullRequest({ number }) {
      const pr = repo.prs.find((one) => one.number === number)
      if (!pr) return expectedError('NOT_FOUND', `Could not resolve to a PullRequest with the number of ${number}.`)
      return failIfAsked(pr, 'pullRequest') || prNode(pr)
    },
    pullRequests(args) {
      const found = repo.prs.filter(({ branch }) => branch === (args.headRefName ?? branch)).map(prNode)
      return connection(args.orderBy?.direction === 'DESC' ? found.reverse() : found)(args)
    },
    issue({ number }) {
      const issue = repo.issues.find((one) => one.number === number)
      if (!issue) return expectedError('NOT_FOUND', `Could not resolve to an Issue with the number of ${number}.`)
      return { ...issue, url: `${urlOf(repo)}/issues/${number}` }
    },
    object({ oid }) {
      const checks = repo.prs.flatMap((pr) => pr.checks).filter(({ head }) => head === oid)
      return { __typename: 'Commit', statusCheckRollup: rollup(checks) }
    },
  })

  return {
    repository({ owner, name }) {
      const repo = findRepo(repos, `${owner}/${name}`)
      if (!repo)
        return expectedError('NOT_FOUND', `Could not resolve to a Repository with the name '${owner}/${name}'.`)
      if (!branches.has(repo)) {
        refresh(repo)
        branches.set(repo, branchesOf(repo))
      }
      return repoNode(repo)
    },
    enqueuePullRequest({ input }) {
      const [name, number] = input.pullRequestId.slice('PR_'.length).split('#')
      const pr = findRepo(repos, name)?.prs.find((one) => one.number === Number(number))
      if (!pr?.repo.mergeQueue) return expectedError('UNPROCESSABLE', 'No merge queue found.')
      if (pr.head !== (input.expectedHeadOid ?? pr.head)) return expectedError('UNPROCESSABLE', 'The head has moved.')
      if (pr.blockedBy) return expectedError('UNPROCESSABLE', pr.blockedBy)
      pr.enqueued = true
      return { mergeQueueEntry: { id: `MQ_${number}` } }
    },
  }
}

export function answerGraphql(repos: Repos, { query, variables }, violations: string[]): object {
  const { data, errors } = graphqlSync({ schema, source: query, variableValues: variables, rootValue: rootOf(repos) })
  for (const error of errors ?? []) if (!error.extensions.type) violations.push(`GraphQL: ${error.message}`)
  return { data, errors: errors?.map(({ message, path, extensions }) => ({ type: extensions.type, path, message })) }
}
