import { randomUUID } from 'node:crypto'
import { renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** A request kept on disk while the server is down. The server replays them in the order of their names. */
export interface SpooledRequest {
  path: string
  headers: Record<string, string>
  body: string
}

export function spool(folder: string, request: SpooledRequest): void {
  const file = join(folder, `${Date.now()}-${randomUUID()}`)
  writeFileSync(`${file}.new`, JSON.stringify(request), { mode: 0o600, flush: true })
  renameSync(`${file}.new`, `${file}.json`)
}
