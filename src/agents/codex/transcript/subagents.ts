import { statSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { dirname, join } from 'node:path'

const DAY_MS = 86_400_000
const TIME_IN_ID = /^([\da-f]{8})-([\da-f]{4})-7/
/** A folder's time moves in steps, so one that changed this recently may change again and keep its time. */
const SETTLED_AFTER_MS = 2000
const MAX_LISTINGS = 16

/** A sweep asks for each session that awaits a sub-agent, and they share a few large folders. */
const listings = new Map<string, { changedAt: number; names: string[] }>()

async function namesIn(folder: string): Promise<string[]> {
  const changedAt = statSync(folder, { throwIfNoEntry: false })?.ctimeMs
  if (changedAt === undefined) return []
  const known = listings.get(folder)
  if (known?.changedAt === changedAt) return known.names
  const isSettled = Date.now() - changedAt > SETTLED_AFTER_MS
  const names = await readdir(folder)
  if (listings.size === MAX_LISTINGS) listings.clear()
  if (isSettled) listings.set(folder, { changedAt, names })
  return names
}

/** Rollouts are filed under the local day on which they began. A thread's id, a UUIDv7, starts with that time. */
export async function findSubagent(mainPath: string, id: string): Promise<string | null> {
  const folders = new Set([dirname(mainPath)])
  const time = TIME_IN_ID.exec(id)
  for (const shiftMs of time ? [0, -DAY_MS, DAY_MS] : []) {
    const day = new Date(Number.parseInt(`${time?.[1]}${time?.[2]}`, 16) + shiftMs).toISOString().slice(0, 10)
    folders.add(join(dirname(mainPath), '..', '..', '..', ...day.split('-')))
  }
  for (const folder of folders) {
    const names = await namesIn(folder).catch(() => [])
    const name = names.find((other) => other.endsWith(`-${id}.jsonl`))
    if (name) return join(folder, name)
  }
  return null
}
