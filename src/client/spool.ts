import { randomUUID } from 'node:crypto'
import { readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** A request kept on disk while the server is down. The server replays them in the order of their names. */
export interface SpooledRequest {
  path: string
  headers: Record<string, string>
  body: string
}

/** Not a route: it marks a guarded command that the hook denied by itself. */
export const DENIED_BY_HOOK = 'denied'

/** Only their reply is of any use, so they are never kept for later. */
export const ANSWERED_NOW = ['status', 'reserve_change']

export const KEPT = 'Vigie is out of reach just now. This report was kept and will reach it: do not repeat it.'

/** The time, unless the clock has been set back past a request that is still there. */
function nextNumber(folder: string): number {
  return readdirSync(folder).reduce((next, name) => Math.max(next, (Number.parseInt(name, 10) || 0) + 1), Date.now())
}

/** Throws, and leaves nothing behind, if it cannot be kept. */
export function spool(folder: string, request: SpooledRequest): void {
  const file = join(folder, `${nextNumber(folder)}-${randomUUID()}`)
  try {
    writeFileSync(`${file}.new`, JSON.stringify(request), { mode: 0o600, flush: true })
    renameSync(`${file}.new`, `${file}.json`)
  } catch (error) {
    rmSync(`${file}.new`, { force: true })
    throw error
  }
}
