import * as z from 'zod'
import { text } from '../../rules/text/text.ts'
import { ForgeUnavailable } from '../hosted.ts'

export interface Reply {
  status: number
  headers: Record<string, string | number | undefined>
  data: unknown
}

const problem = z.object({
  message: z.string().optional(),
  type: z.string().optional(),
  path: z.array(z.union([z.string(), z.number()])).optional(),
  field: z.string().optional(),
  code: z.string().optional(),
})
const complaint = z.object({ message: z.string().optional(), errors: z.array(problem).catch([]) }).catch({ errors: [] })

const firstBackOffMs = 60_000
const longestBackOffMs = 60 * 60_000

export function parseData<Data>(host: string, shape: z.ZodType<Data>, data: unknown): Data {
  const parsed = shape.safeParse(data)
  if (!parsed.success) throw new ForgeUnavailable(text('github_reply_unreadable', { host }), null)
  return parsed.data
}

export function errorsOf({ data }: Reply): z.infer<typeof problem>[] {
  return complaint.parse(data).errors
}

/** GitHub's own words for what went wrong. */
export function messageOf(reply: Reply): string {
  const { message, errors } = complaint.parse(reply.data)
  const details = errors.map((error) => error.message ?? `${error.field} is ${error.code}`)
  return [...new Set([message, ...details])].filter(Boolean).join(': ').slice(0, 1000) || `status ${reply.status}`
}

export function isRateLimit(reply: Reply): boolean {
  const { status, headers } = reply
  if (status === 429) return true
  const errors = errorsOf(reply)
  if (status === 403) {
    if (headers['retry-after'] !== undefined || headers['x-ratelimit-remaining'] === '0') return true
  } else if (status !== 200 || errors.length === 0) return false
  // Both RATE_LIMIT and RATE_LIMITED are in use.
  const isTyped = errors.some(({ type }) => type?.startsWith('RATE_LIMIT'))
  return isTyped || /rate limit|abuse detection/i.test(messageOf(reply))
}

/** In the order that GitHub documents. A time already past, as a skewed clock gives, counts as none. */
export function retryTime({ headers }: Reply, now: number, earlierLimits: number): number {
  const afterWait = now + Number(headers['retry-after']) * 1000
  const atReset = headers['x-ratelimit-remaining'] === '0' ? Number(headers['x-ratelimit-reset']) * 1000 : 0
  const backOffMs = Math.min(firstBackOffMs * 2 ** earlierLimits, longestBackOffMs)
  return [afterWait, atReset].find((time) => time > now) ?? now + backOffMs
}
