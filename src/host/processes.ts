import { readFileSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { listProcesses, type ProcessRow, parseProcStat } from './process-table.ts'

const killAfterMs = 2_000
const giveUpAfterMs = 10_000
const lookEveryMs = 40

export function isAlive(pid: number): boolean {
  if (!Number.isInteger(pid) || pid <= 0) return false
  try {
    process.kill(pid, 0)
    // A zombie still takes signals, and a container may have nothing that reaps it.
    return process.platform !== 'linux' || parseProcStat(pid, readFileSync(`/proc/${pid}/stat`, 'utf8')) !== null
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}

/**
 * Ends a process, its descendants, and whatever is in a session or group that one of them leads or led.
 * They get SIGTERM, then SIGKILL if they stay. Resolves once they have gone.
 */
export async function endProcessTree(pid: number): Promise<void> {
  if (!Number.isInteger(pid) || pid <= 1) throw new RangeError(`${pid} is not a process that can be ended`)
  const startedAt = performance.now()
  const seen = new Set<string>()
  const forbidden = new Set<number>()
  let killedAtMs = Infinity
  let table = await listProcesses()
  const rootStarted = table.find((row) => row.pid === pid)?.started
  for (;;) {
    const isReused = table.some((row) => row.pid === pid && row.started !== rootStarted)
    const roots = table.filter((row) => seen.has(identity(row))).map((row) => row.pid)
    const members = treeOf(isReused ? roots : [pid, ...roots], table).filter((row) => !forbidden.has(row.pid))
    if (members.length === 0) return
    const waitedMs = performance.now() - startedAt
    // On a busy machine one look can outlast both limits, so the second only runs once SIGKILL has been sent.
    if (waitedMs - killedAtMs > giveUpAfterMs - killAfterMs)
      throw new Error(`Processes ${members.map((row) => row.pid)} survived SIGKILL`)
    if (waitedMs > killAfterMs) killedAtMs = Math.min(killedAtMs, waitedMs)
    for (const member of members) {
      const isNew = !seen.has(identity(member))
      seen.add(identity(member))
      const signal = waitedMs > killAfterMs ? 'SIGKILL' : isNew ? 'SIGTERM' : null
      if (signal && !send(member.pid, signal)) forbidden.add(member.pid)
    }
    await delay(lookEveryMs)
    table = await listProcesses()
  }
}

function identity(row: ProcessRow): string {
  return `${row.pid}@${row.started}`
}

function treeOf(roots: number[], table: ProcessRow[]): ProcessRow[] {
  const others = table.filter((row) => row.pid !== process.pid)
  const pids = new Set(roots)
  for (let size = 0; size !== pids.size; ) {
    size = pids.size
    for (const row of others) {
      if (pids.has(row.parent) || pids.has(row.group) || pids.has(row.session)) pids.add(row.pid)
    }
  }
  return others.filter((row) => pids.has(row.pid))
}

/** False when the process belongs to another user, as after sudo. */
function send(pid: number, signal: NodeJS.Signals): boolean {
  try {
    process.kill(pid, signal)
    return true
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'EPERM'
  }
}
