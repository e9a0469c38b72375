import { existsSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { dirname, join } from 'node:path'

const DAY_MS = 86_400_000
const TIME_IN_ID = /^([\da-f]{8})-([\da-f]{4})-7/

/** Rollouts are filed under the local day on which they began. A thread's id, a UUIDv7, starts with that time. */
export async function findSubagent(mainPath: string, id: string): Promise<string | null> {
  const folders = new Set([dirname(mainPath)])
  const time = TIME_IN_ID.exec(id)
  for (const shiftMs of time ? [0, -DAY_MS, DAY_MS] : []) {
    const day = new Date(Number.parseInt(`${time?.[1]}${time?.[2]}`, 16) + shiftMs).toISOString().slice(0, 10)
    folders.add(join(dirname(mainPath), '..', '..', '..', ...day.split('-')))
  }
  for (const folder of [...folders].filter(existsSync)) {
    const names = await readdir(folder).catch(() => [])
    const name = names.find((other) => other.endsWith(`-${id}.jsonl`))
    if (name) return join(folder, name)
  }
  return null
}
