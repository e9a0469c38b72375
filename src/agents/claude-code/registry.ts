import { readFileSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import * as z from 'zod'
import { readOnChange } from '../../host/file-memory.ts'
import { isAlive } from '../../host/processes.ts'
import type { AgentProgram, SessionLink } from '../adapter.ts'

/** A listing is shared while it is read and for this long after, so that a sweep does not make one for each session. */
const LISTING_FRESH_MS = 250
const ENTRIES_AT_ONCE = 32
const MAX_ENTRIES_KEPT = 20_000

const entrySchema = z.object({
  pid: z.number(),
  sessionId: z.string(),
  status: z.string().optional(),
  statusUpdatedAt: z.number().optional(),
  messagingSocketPath: z.string().optional(),
})

/** What a running Claude Code says of itself. The file survives a kill, so the process is always checked. */
export type RegistryEntry = z.infer<typeof entrySchema> & { path: string }

const listings = new Map<string, Promise<RegistryEntry[]>>()

export function configFolder({ env }: AgentProgram): string {
  return env.CLAUDE_CONFIG_DIR ?? join(env.HOME ?? homedir(), '.claude')
}

/** It blocks, since the file is tiny. */
const readEntry = readOnChange(
  (path): RegistryEntry => ({ ...entrySchema.parse(JSON.parse(readFileSync(path, 'utf8'))), path }),
  MAX_ENTRIES_KEPT,
)

async function liveEntry(path: string): Promise<RegistryEntry | null> {
  const entry = await readEntry(path)
  return entry && isAlive(entry.pid) ? entry : null
}

async function readEntries(folder: string): Promise<RegistryEntry[]> {
  const names = await readdir(folder).catch(() => [])
  const entries: RegistryEntry[] = []
  for (const name of names.filter((candidate) => /^\d+\.json$/.test(candidate))) {
    const entry = await readEntry(join(folder, name))
    if (entry && entries.push(entry) % ENTRIES_AT_ONCE === 0) await setImmediate()
  }
  return entries
}

function listEntries(folder: string): Promise<RegistryEntry[]> {
  const known = listings.get(folder)
  if (known) return known
  const forget = (): void => void setTimeout(() => listings.delete(folder), LISTING_FRESH_MS).unref()
  const listing = readEntries(folder).finally(forget)
  listings.set(folder, listing)
  return listing
}

/** By process where that is known, since the entry follows `/clear`; else by conversation, as behind a wrapper script. */
export async function registryEntry(session: SessionLink): Promise<RegistryEntry | null> {
  const { conversation, session: process } = session.task()
  if (!conversation) return null
  const folder = join(dirname(dirname(dirname(conversation.transcript))), 'sessions')
  const own = process.pid === null ? null : await liveEntry(join(folder, `${process.pid}.json`))
  if (own) return own
  const listed = (await listEntries(folder)).filter(({ sessionId }) => sessionId === conversation.id)
  return (await Promise.all(listed.map(({ path }) => liveEntry(path)))).find((entry) => entry !== null) ?? null
}
