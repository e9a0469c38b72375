import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { AskView } from '../app/api.ts'
import { vigieHome } from '../settings/home.ts'

const ASKS_REMEMBERED = 1000

function seenFile(): string {
  return join(vigieHome(process.env), 'seen.json')
}

function readSeen(): Map<string, number> {
  try {
    return new Map(JSON.parse(readFileSync(seenFile(), 'utf8')))
  } catch {
    return new Map()
  }
}

/** An answer carries the version that the person saw, and a command line has no other memory of it. */
export function markSeen(asks: AskView[]): void {
  const seen = readSeen()
  for (const { id, version } of asks) seen.set(id, version)
  try {
    if (asks.length > 0) writeFileSync(seenFile(), JSON.stringify([...seen].slice(-ASKS_REMEMBERED)), { mode: 0o600 })
  } catch {
    // A home that cannot be written must not stop a listing.
  }
}

export function seenVersion(ask: AskView): number {
  return readSeen().get(ask.id) ?? ask.version
}
