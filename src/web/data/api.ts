import { ApiError, createClient } from '../../client/client.ts'

export const call = createClient({
  url: '',
  headers: { 'x-vigie-time-zone': Intl.DateTimeFormat().resolvedOptions().timeZone },
})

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
