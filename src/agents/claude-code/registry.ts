import { readdir, readFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import * as z from 'zod'
import { isAlive } from '../../host/processes.ts'
import type { AgentProgram, SessionLink } from '../adapter.ts'

/** A listing is shared by the sessions that ask within this time, so that a sweep reads the folder once. */
const LISTING_FRESH_MS = 250

const entrySchema = z.object({
  pid: z.number(),
  sessionId: z.string(),
  status: z.string().optional(),
  statusUpdatedAt: z.number().optional(),
  messagingSocketPath: z.string().optional(),
})

/** What a running Claude Code says of itself. The file survives a kill, so the process is always checked. */
export type RegistryEntry = z.infer<typeof entrySchema> & { path: string }

const listings = new Map<string, { at: number; entries: Promise<RegistryEntry[]> }>()

export function configFolder({ env }: AgentProgram): string {
  return env.CLAUDE_CONFIG_DIR ?? join(env.HOME ?? homedir(), '.claude')
}

async function readEntry(path: string): Promise<RegistryEntry | null> {
  try {
    const entry = entrySchema.parse(JSON.parse(await readFile(path, 'utf8')))
    return isAlive(entry.pid) ? { ...entry, path } : null
  } catch {
    return null
  }
}

async function readEntries(folder: string): Promise<RegistryEntry[]> {
  const names = await readdir(folder).catch(() => [])
  const entries: RegistryEntry[] = []
  for (const name of names.filter((candidate) => /^\d+\.json$/.test(candidate))) {
    const entry = await readEntry(join(folder, name))
    if (entry) entries.push(entry)
  }
  return entries
}

function listEntries(folder: string): Promise<RegistryEntry[]> {
  const known = listings.get(folder)
  if (known && Date.now() - known.at < LISTING_FRESH_MS) return known.entries
  const listing = { at: Date.now(), entries: readEntries(folder) }
  listings.set(folder, listing)
  return listing.entries
}

/** By process where that is known, since the entry follows `/clear`; else by conversation, as behind a wrapper script. */
export async function registryEntry(session: SessionLink): Promise<RegistryEntry | null> {
  const { conversation, session: process } = session.task()
  if (!conversation) return null
  const folder = join(dirname(dirname(dirname(conversation.transcript))), 'sessions')
  const own = process.pid === null ? null : await readEntry(join(folder, `${process.pid}.json`))
  if (own) return own
  const listed = (await listEntries(folder)).find(({ sessionId }) => sessionId === conversation.id)
  return listed ? readEntry(listed.path) : null
}
