import * as z from 'zod'
import type { HostedPrReading, PrKey, PrRemark } from '../../rules/prs/hosted.ts'
import { repositoryField } from './addresses.ts'
import type { Connection } from './connection.ts'
import { allPages, pageInfo, pageOf } from './pages.ts'
import { parseData } from './reply.ts'

/** Null when the token may not ask. */
type CanWrite = (login: string) => Promise<boolean | null>

const quietStates = ['APPROVED', 'DISMISSED', 'PENDING']
const commentFields = 'id body isMinimized authorAssociation author { __typename login }'
const comment = z.object({
  id: z.string(),
  body: z.string(),
  isMinimized: z.boolean(),
  authorAssociation: z.string(),
  author: z.object({ __typename: z.string(), login: z.string() }).nullable(),
  state: z.string().optional(),
  authorCanPushToRepository: z.boolean().optional(),
  pullRequestReview: z.object({ authorCanPushToRepository: z.boolean() }).nullish(),
})
const thread = z.object({
  isResolved: z.boolean(),
  path: z.string(),
  line: z.number().nullable(),
  originalLine: z.number().nullable(),
  comments: z.object({ nodes: z.array(comment.nullable()) }),
})

/** Leaves out what asks for nothing: approvals, resolved threads, hidden comments and unsent reviews. */
export async function writersComments(
  connection: Connection,
  pr: HostedPrReading,
  canWrite: CanWrite,
): Promise<PrRemark[]> {
  if (pr.discussion === '') return []
  const reviewFields = `${commentFields} state authorCanPushToRepository`
  const threadFields = `isResolved path line originalLine
    comments(last: 50) { nodes { ${commentFields} state pullRequestReview { authorCanPushToRepository } } }`
  const general = [
    ...(await list(connection, pr, comment, 'comments', commentFields)),
    ...(await list(connection, pr, comment, 'reviews', reviewFields)),
  ]
  const threads = await list(connection, pr, thread, 'reviewThreads', threadFields)
  const placed = [
    ...general.map((node) => ({ node, path: null, line: null })),
    ...threads.flatMap(({ isResolved, path, line, originalLine, comments }) =>
      isResolved ? [] : comments.nodes.map((node) => ({ node, path, line: line ?? originalLine })),
    ),
  ]

  const remarks: PrRemark[] = []
  for (const { node, path, line } of placed) {
    // A bot's login can be the same as a person's.
    if (!node?.author?.__typename.endsWith('User')) continue
    if (node.isMinimized || quietStates.includes(node.state ?? '') || !node.body.trim()) continue
    // Being a member or a collaborator proves nothing: either may only be able to read.
    const isKnownWriter =
      node.authorAssociation === 'OWNER' || (node.pullRequestReview ?? node).authorCanPushToRepository
    if ((await canWrite(node.author.login)) ?? isKnownWriter)
      remarks.push({ kind: 'comment', id: node.id, author: node.author.login, body: node.body, path, line })
  }
  return remarks
}

/** Null when the token may not ask, which is so for anyone who contributes from a fork. */
export async function hasWriteAccess(connection: Connection, repo: string, login: string): Promise<boolean | null> {
  const { status, data } = await connection.rest('GET', repo, `collaborators/${encodeURIComponent(login)}/permission`)
  if (status !== 200) return null
  return ['admin', 'write'].includes(parseData(connection.host, z.object({ permission: z.string() }), data).permission)
}

function list<Item>(
  connection: Connection,
  pr: PrKey,
  item: z.ZodType<Item>,
  field: string,
  fields: string,
): Promise<Item[]> {
  const query = `query($number: Int!, $after: String) { ${repositoryField(pr.repo)} { pullRequest(number: $number) {
    list: ${field}(first: 100, after: $after) { ${pageInfo} nodes { ${fields} } }
  } } }`
  const pullRequest = z.object({ list: pageOf(item).nullable() }).nullable()
  const shape = z.object({ repository: z.object({ pullRequest }).nullable() })
  return allPages(async (after) => {
    const { repository } = await connection.query(shape, query, { number: pr.number, after })
    return repository?.pullRequest?.list
  })
}
