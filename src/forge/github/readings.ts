import * as z from 'zod'
import type { HostedPrReading, PrKey } from '../../rules/prs/hosted.ts'
import type { Place } from '../hosted.ts'
import { isItemNumber, joinRepo, repositoryField, splitRepo } from './addresses.ts'
import type { Connection } from './connection.ts'
import { allPages, pageInfo, pageOf } from './pages.ts'

/** With two connections a PR, a batch costs one point of the hourly 5,000. */
export const batchSize = 50

export const readingFragment = `fragment reading on PullRequest {
  number url title state isDraft headRefOid headRefName baseRefName isCrossRepository isInMergeQueue mergeable
  headRepository { nameWithOwner }
  mergeCommit { oid }
  statusCheckRollup { state }
  comments(last: 1) { totalCount nodes { id } }
  reviews(last: 1, states: [APPROVED, CHANGES_REQUESTED, COMMENTED, DISMISSED]) { totalCount nodes { id } }
}`

const latest = z.object({ totalCount: z.number(), nodes: z.array(z.object({ id: z.string() }).nullable()) }).nullable()
const named = z.object({ nameWithOwner: z.string() }).nullable()

export const prNode = z.object({
  number: z.number(),
  url: z.string(),
  title: z.string(),
  state: z.enum(['OPEN', 'MERGED', 'CLOSED']),
  isDraft: z.boolean(),
  headRefOid: z.string(),
  headRefName: z.string(),
  baseRefName: z.string(),
  isCrossRepository: z.boolean(),
  isInMergeQueue: z.boolean(),
  mergeable: z.string(),
  headRepository: named,
  mergeCommit: z.object({ oid: z.string() }).nullable(),
  statusCheckRollup: z.object({ state: z.string() }).nullable(),
  comments: latest,
  reviews: latest,
})
type PrNode = z.infer<typeof prNode>

const states = { OPEN: 'open', MERGED: 'merged', CLOSED: 'closed' } as const
const checkStates: Partial<Record<string, HostedPrReading['checks']>> = {
  SUCCESS: 'passing',
  FAILURE: 'failing',
  ERROR: 'failing',
}

/** `repo` is the name that was asked for, which a renamed repository no longer has. */
export function toReading(repo: string, node: PrNode): HostedPrReading {
  const fork = node.headRepository && joinRepo(splitRepo(repo).host, node.headRepository.nameWithOwner)
  const talk = [node.comments, node.reviews].flatMap((list) =>
    list?.totalCount ? [list.totalCount, list.nodes[0]?.id] : [],
  )
  return {
    repo,
    number: node.number,
    url: node.url,
    title: node.title,
    state: node.state === 'OPEN' && node.isDraft ? 'draft' : states[node.state],
    head: node.headRefOid,
    branch: node.headRefName,
    source: node.isCrossRepository ? fork : repo,
    base: node.baseRefName,
    mergeCommit: node.mergeCommit?.oid ?? null,
    enqueued: node.isInMergeQueue,
    checks: node.statusCheckRollup ? (checkStates[node.statusCheckRollup.state] ?? 'pending') : 'none',
    conflicts: node.mergeable === 'UNKNOWN' ? null : node.mergeable === 'CONFLICTING',
    discussion: talk.join(' '),
  }
}

export async function readPrs(connection: Connection, keys: PrKey[]): Promise<(HostedPrReading | null)[]> {
  if (keys.length > batchSize || keys.some(({ repo }) => splitRepo(repo).host !== connection.host))
    throw new RangeError(`One read takes at most ${batchSize} PRs, all on one host.`)
  const fields = keys.flatMap(({ repo, number }, index) =>
    isItemNumber(number)
      ? [`pr${index}: ${repositoryField(repo)} { pullRequest(number: ${number}) { ...reading } }`]
      : [],
  )
  const shape = z.record(z.string(), z.object({ pullRequest: prNode.nullable() }).nullable())
  const data = fields.length > 0 ? await connection.query(shape, `{ ${fields.join('\n')} } ${readingFragment}`, {}) : {}
  return keys.map(({ repo }, index) => {
    const node = data[`pr${index}`]?.pullRequest
    return node ? toReading(repo, node) : null
  })
}

/** Each branch's PRs come newest first. */
export async function findByBranches(
  connection: Connection,
  place: Place,
  branches: string[],
): Promise<HostedPrReading[]> {
  const names = [...new Set(branches)]
  const found: HostedPrReading[] = []
  for (let start = 0; start < names.length; start += batchSize) {
    const batch = names.slice(start, start + batchSize)
    const { source, target } = await searchBranches(connection, place, batch, 5, null)
    for (const [index, branch] of batch.entries()) {
      // Strangers' forks share common branch names, and can fill the first page.
      const nodes = await allPages(async (after) =>
        after
          ? (await searchBranches(connection, place, [branch], 50, after)).target?.branch0
          : target?.[`branch${index}`],
      )
      const ours = nodes.filter((node) => source && node.headRepository?.nameWithOwner === source.nameWithOwner)
      found.push(...ours.map((node) => ({ ...toReading(place.target, node), source: place.source })))
    }
  }
  return found
}

const branchSearch = z.object({ source: named, target: z.record(z.string(), pageOf(prNode)).nullable() })

function searchBranches(
  connection: Connection,
  place: Place,
  branches: string[],
  size: number,
  after: string | null,
): Promise<z.infer<typeof branchSearch>> {
  const order = 'orderBy: { field: CREATED_AT, direction: DESC }'
  const fields = branches.map(
    (
      branch,
      index,
    ) => `branch${index}: pullRequests(headRefName: ${JSON.stringify(branch)}, first: ${size}, after: $after, ${order}) {
      ${pageInfo} nodes { ...reading }
    }`,
  )
  const query = `query($after: String) {
    source: ${repositoryField(place.source)} { nameWithOwner }
    target: ${repositoryField(place.target)} { ${fields.join('\n')} }
  } ${readingFragment}`
  return connection.query(branchSearch, query, { after })
}
