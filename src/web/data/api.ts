import { ApiError, type Call, createClient } from '../../client/client.ts'
import { t } from '../text/words.ts'

const client = createClient({
  url: '',
  headers: { 'x-vigie-time-zone': Intl.DateTimeFormat().resolvedOptions().timeZone },
})

/** The server words its own refusals. These two come when it is not there to. */
function inOwnWords(error: unknown): unknown {
  if (!(error instanceof ApiError)) return error
  if (error.code === 'unreachable') error.message = t.unreachable
  if (error.code === 'not_vigie') error.message = t.notVigie(error.status)
  return error
}

export const call: Call = (route, input) => client(route, input).catch((error) => Promise.reject(inOwnWords(error)))

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ApiError && error.status === status
}

export function codeOf(error: unknown): string | null {
  return error instanceof ApiError ? error.code : null
}

export function taskPath(id: string): string {
  return `/tasks/${encodeURIComponent(id)}`
}

export function goalPath(id: string): string {
  return `/goals/${encodeURIComponent(id)}`
}
