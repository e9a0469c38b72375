import type { Reply } from './openapi.ts'

export type FailureKind = 'outage' | 'hang' | 'expired_token' | 'primary_limit' | 'secondary_limit' | 'graphql_limit'

export interface Failure {
  kind: FailureKind
  /** When a limit lifts. Without it a secondary limit names no time, and the others one minute from now. */
  resetAt?: number
  /** In place of a limit's usual 403 or 200. */
  status?: number
}

export const badCredentials: Reply = { status: 401, body: { message: 'Bad credentials' } }

/** Null where the request is answered as usual. */
export function failureReply({ kind, resetAt, status }: Failure, isGraphql: boolean): Reply | null {
  if (kind === 'outage') return { status: 503, body: '<h1>Service unavailable</h1>' }
  if (kind === 'expired_token') return badCredentials
  if (resetAt !== undefined && Date.now() >= resetAt) return null

  if (kind === 'secondary_limit') {
    const message = 'You have exceeded a secondary rate limit.'
    const headers = resetAt ? { 'retry-after': String(Math.ceil((resetAt - Date.now()) / 1000)) } : undefined
    return { status: status ?? 403, headers, body: status === 200 ? { errors: [{ message }] } : { message } }
  }
  const reset = String(Math.ceil((resetAt ?? Date.now() + 60_000) / 1000))
  const headers = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset }
  const message = 'API rate limit exceeded for user ID 1.'
  if (kind === 'primary_limit') return { status: status ?? 403, headers, body: { message } }
  return isGraphql ? { status: 200, headers, body: { errors: [{ type: 'RATE_LIMIT', message }] } } : null
}
