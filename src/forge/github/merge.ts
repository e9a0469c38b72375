import { setTimeout as delay } from 'node:timers/promises'
import * as z from 'zod'
import type { PrKey } from '../../rules/prs/hosted.ts'
import { shortHash } from '../../rules/prs/pr.ts'
import { type TextCode, type TextParams, text } from '../../rules/text/text.ts'
import { ForgeUnavailable, type HostedMerge } from '../hosted.ts'
import { joinRepo, repositoryField } from './addresses.ts'
import type { Connection } from './connection.ts'
import { missing } from './pulls.ts'
import { prNode, readingFragment, toReading } from './readings.ts'
import { errorsOf, messageOf, parseData, type Reply } from './reply.ts'

const methods = ['merge', 'squash', 'rebase'] as const
export type MergeMethod = (typeof methods)[number]

/** Before each look at a merge that GitHub runs in the background. */
const pausesMs = [250, 750, 2000, 4000]

const mergeTarget = z.object({
  nameWithOwner: z.string(),
  merge: z.boolean(),
  squash: z.boolean(),
  rebase: z.boolean(),
  pullRequest: prNode.extend({ id: z.string(), isMergeQueueEnabled: z.boolean() }),
})
type MergeTarget = z.infer<typeof mergeTarget>

const stacked = z.object({ stack: z.object({ position: z.number().optional() }).nullish() })
const progress = z.discriminatedUnion('status', [
  z.object({ status: z.literal('pending'), details: z.object({ uuid: z.string() }) }),
  z.object({ status: z.literal('merged'), details: z.object({ sha: z.string() }) }),
  z.object({ status: z.literal('enqueued') }),
  z.object({ status: z.literal('failed'), details: z.object({ message: z.string() }) }),
])

export async function mergePr(
  connection: Connection,
  key: PrKey,
  head: string,
  wanted: MergeMethod | null,
): Promise<HostedMerge> {
  const target = await readTarget(connection, key)
  if (!target) return { result: 'refused', why: missing(key).text }
  const outcome = outcomeOf(key, target, head) ?? (await askToMerge(connection, target, head, wanted))
  if (outcome.result !== 'refused' || outcome.why.code !== 'github_merge_refused') return outcome
  // The PR may have been pushed to, or merged, since it was read.
  const since = await readTarget(connection, key)
  return (since && outcomeOf(key, since, head)) ?? outcome
}

async function readTarget(connection: Connection, { repo, number }: PrKey): Promise<MergeTarget | null> {
  const query = `query($number: Int!) { ${repositoryField(repo)} {
    nameWithOwner merge: mergeCommitAllowed squash: squashMergeAllowed rebase: rebaseMergeAllowed
    pullRequest(number: $number) { id isMergeQueueEnabled ...reading }
  } } ${readingFragment}`
  const shape = z.object({ repository: z.union([mergeTarget, z.object({ pullRequest: z.null() })]).nullable() })
  const { repository } = await connection.query(shape, query, { number })
  return repository?.pullRequest ? repository : null
}

/** Null when there is a merge to ask for. */
function outcomeOf(key: PrKey, target: MergeTarget, head: string): HostedMerge | null {
  const pr = toReading(key.repo, target.pullRequest)
  if (pr.state === 'merged') return { result: 'merged', commit: pr.mergeCommit ?? pr.head }
  if (pr.state === 'closed') return refused('github_pr_closed')
  if (pr.head !== head) return refused('forge_head_moved', { seen: shortHash(head), head: shortHash(pr.head) })
  if (pr.enqueued) return { result: 'enqueued' }
  if (pr.state === 'draft') return refused('github_pr_draft')
  return pr.conflicts ? refused('github_conflicts', { base: pr.base }) : null
}

async function askToMerge(
  connection: Connection,
  target: MergeTarget,
  head: string,
  wanted: MergeMethod | null,
): Promise<HostedMerge> {
  const { id, number, isMergeQueueEnabled: hasQueue } = target.pullRequest
  const repo = joinRepo(connection.host, target.nameWithOwner)
  const method = wanted ?? methods.find((name) => target[name]) ?? 'merge'
  if (!hasQueue && !target[method]) return refused('github_method_not_allowed', { repo, method })

  // Asked by REST, since a GraphQL field that Enterprise Server lacks would fail the whole query.
  const pull = await connection.rest('GET', repo, `pulls/${number}`)
  if (pull.status !== 200) return refusedBy(pull)
  if ((parseData(connection.host, stacked, pull.data).stack?.position ?? 1) > 1) return refused('github_pr_stacked')

  const path = `pulls/${number}/merge-async`
  const body = hasQueue ? { sha: head } : { sha: head, merge_method: method }
  const started = await connection.rest('PUT', repo, path, { body })
  if (started.status !== 404) return follow(connection, repo, path, started)

  // Enterprise Server has no asynchronous merge.
  if (hasQueue) return enqueue(connection, id, head)
  const reply = await connection.rest('PUT', repo, `pulls/${number}/merge`, { body })
  if (reply.status !== 200) return refusedBy(reply)
  return { result: 'merged', commit: parseData(connection.host, z.object({ sha: z.string() }), reply.data).sha }
}

/** A 409 names the request that is already pending, which is followed like a new one. */
async function follow(
  connection: Connection,
  repo: string,
  path: string,
  reply: Reply,
  looks = 0,
): Promise<HostedMerge> {
  if (![200, 202, 400, 409].includes(reply.status)) return refusedBy(reply)
  const merge = parseData(connection.host, progress, reply.data)
  if (merge.status === 'merged') return { result: 'merged', commit: merge.details.sha }
  if (merge.status === 'enqueued') return { result: 'enqueued' }
  if (merge.status === 'failed') return refused('github_merge_refused', merge.details)
  if (looks === pausesMs.length)
    throw new ForgeUnavailable(text('github_merge_pending', { host: connection.host }), null)
  await delay(pausesMs[looks])
  const next = await connection.rest('GET', repo, `${path}/${encodeURIComponent(merge.details.uuid)}`)
  return follow(connection, repo, path, next, looks + 1)
}

async function enqueue(connection: Connection, id: string, head: string): Promise<HostedMerge> {
  const mutation = `mutation($id: ID!, $head: GitObjectID!) {
    enqueuePullRequest(input: { pullRequestId: $id, expectedHeadOid: $head }) { mergeQueueEntry { id } }
  }`
  const reply = await connection.mutate(mutation, { id, head })
  return reply.status === 200 && errorsOf(reply).length === 0 ? { result: 'enqueued' } : refusedBy(reply)
}

function refusedBy(reply: Reply): HostedMerge {
  return refused('github_merge_refused', { message: messageOf(reply) })
}

function refused(code: TextCode, params?: TextParams): HostedMerge {
  return { result: 'refused', why: text(code, params) }
}
