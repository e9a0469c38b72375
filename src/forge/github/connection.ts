import { setTimeout as delay } from 'node:timers/promises'
import * as z from 'zod'
import { serialByKey } from '../../host/serial.ts'
import { text } from '../../rules/text/text.ts'
import { ForgeUnavailable } from '../hosted.ts'
import { type Api, splitRepo } from './addresses.ts'
import { errorsOf, isRateLimit, messageOf, parseData, type Reply, retryTime } from './reply.ts'
import { type Call, send } from './send.ts'
import { type Token, tokenRefused } from './token.ts'

/** All of Vigie's calls to one host, one at a time. A reply below 500 is returned, unless it is a 401 or a limit. */
export interface Connection {
  host: string
  /** How long one call may take. */
  timeoutMs: number
  rest(method: Call['method'], repo: string, path: string, options?: Pick<Call, 'body' | 'redirect'>): Promise<Reply>
  /** What is missing, or hidden from the token, is null in the data. */
  query<Data>(shape: z.ZodType<Data>, query: string, variables: object): Promise<Data>
  mutate(query: string, variables: object): Promise<Reply>
  requireNoLimit(): void
  requireToken(): Promise<void>
}

const betweenWritesMs = 1000
const hiddenTypes = ['NOT_FOUND', 'FORBIDDEN']

export function connect(
  host: string,
  api: Api,
  findToken: () => Promise<Token>,
  { now, timeoutMs }: { now: () => number; timeoutMs: number },
): Connection {
  const inTurn = serialByKey()
  let token: Token | null = null
  let limitedUntil = 0
  // A read that succeeds says nothing of a limit on writes.
  const limitsInARow = { read: 0, write: 0 }
  let nextWriteAt = 0
  let lastFailure: unknown

  function requireNoLimit(): void {
    if (now() < limitedUntil)
      throw new ForgeUnavailable(text('github_rate_limited', { host, retryAt: limitedUntil }), limitedUntil)
  }

  /** A remembered token that is refused is looked up again, since gh may hold a newer one. */
  async function sendWithToken(call: Call, refused?: Token): Promise<Reply> {
    const remembered = token
    const used = remembered ?? (await findToken())
    if (used.secret === refused?.secret) throw tokenRefused(host, used)
    token = used
    const reply = await send(host, used.secret, call, timeoutMs)
    if (reply.status !== 401) return reply
    token = null
    if (remembered) return sendWithToken(call, used)
    throw tokenRefused(host, used)
  }

  async function sendWithinLimits(call: Call, kind: 'read' | 'write'): Promise<Reply> {
    requireNoLimit()
    while (kind === 'write' && performance.now() < nextWriteAt) await delay(nextWriteAt - performance.now())
    const reply = await sendWithToken(call).finally(() => {
      if (kind === 'write') nextWriteAt = performance.now() + betweenWritesMs
    })
    if (isRateLimit(reply)) {
      limitedUntil = retryTime(reply, now(), limitsInARow[kind]++)
      requireNoLimit()
    }
    limitsInARow[kind] = 0
    return reply
  }

  /** Calls that were waiting behind a failure share it, or each would take its own time to fail. */
  function enqueue(call: Call, kind: 'read' | 'write'): Promise<Reply> {
    const failureBefore = lastFailure
    return inTurn(host, async () => {
      if (lastFailure !== failureBefore) throw lastFailure
      return sendWithinLimits(call, kind).catch((error: unknown) => {
        lastFailure = error
        throw error
      })
    })
  }

  return {
    host,
    timeoutMs,
    requireNoLimit,
    async requireToken() {
      token ??= await findToken()
    },
    rest(method, repo, path, options) {
      const { owner, name } = splitRepo(repo)
      const url = `${api.rest}/repos/${encodeURIComponent(owner)}/${encodeURIComponent(name)}/${path}`
      return enqueue({ method, url, ...options }, method === 'GET' ? 'read' : 'write')
    },
    mutate: (query, variables) => enqueue({ method: 'POST', url: api.graphql, body: { query, variables } }, 'write'),
    async query(shape, query, variables) {
      const reply = await enqueue({ method: 'POST', url: api.graphql, body: { query, variables } }, 'read')
      // Any other error also leaves a null, which must not be read as a PR that has gone.
      if (reply.status !== 200 || errorsOf(reply).some(({ type = '', path }) => !path || !hiddenTypes.includes(type)))
        throw new ForgeUnavailable(text('github_query_failed', { host, message: messageOf(reply) }), null)
      return parseData(host, z.object({ data: shape }), reply.data).data
    },
  }
}
