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

function writeSeen(seen: Map<string, number>): void {
  try {
    writeFileSync(seenFile(), JSON.stringify([...seen].slice(-ASKS_REMEMBERED)), { mode: 0o600 })
  } catch {
    // A home that cannot be written must not stop a listing.
  }
}

/**
 * An answer carries the version that the person saw, and a command line has no other memory of it.
 * A task's id is kept too, from when its asks are shown until one is acted on.
 */
export function markSeen(asks: AskView[]): void {
  const seen = readSeen()
  for (const { id, taskId, version } of asks) {
    seen.set(id, version)
    if (taskId) seen.set(taskId, 0)
  }
  if (asks.length > 0) writeSeen(seen)
}

export function markActedOn({ taskId }: AskView): void {
  const seen = readSeen()
  if (taskId && seen.delete(taskId)) writeSeen(seen)
}

/** Whether what the person last read of this task was another ask. */
export function replacesSeen({ id, taskId }: AskView): boolean {
  const seen = readSeen()
  return taskId !== null && seen.has(taskId) && !seen.has(id)
}

export function seenVersion(ask: AskView): number {
  return readSeen().get(ask.id) ?? ask.version
}
