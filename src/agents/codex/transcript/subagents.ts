import { readdir } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { readOnChange } from '../../../host/file-memory.ts'

const DAY_MS = 86_400_000
const TIME_IN_ID = /^([\da-f]{8})-([\da-f]{4})-7/
const MAX_LISTINGS = 16

/** A sweep asks for each session that awaits a sub-agent, and they share a few large folders. */
const namesIn = readOnChange((folder) => readdir(folder), MAX_LISTINGS)

/** Rollouts are filed under the local day on which they began. A thread's id, a UUIDv7, starts with that time. */
export async function findSubagent(mainPath: string, id: string): Promise<string | null> {
  const folders = new Set([dirname(mainPath)])
  const time = TIME_IN_ID.exec(id)
  for (const shiftMs of time ? [0, -DAY_MS, DAY_MS] : []) {
    const day = new Date(Number.parseInt(`${time?.[1]}${time?.[2]}`, 16) + shiftMs).toISOString().slice(0, 10)
    folders.add(join(dirname(mainPath), '..', '..', '..', ...day.split('-')))
  }
  for (const folder of folders) {
    const name = (await namesIn(folder))?.find((other) => other.endsWith(`-${id}.jsonl`))
    if (name) return join(folder, name)
  }
  return null
}
