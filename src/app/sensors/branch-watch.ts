import { stat } from 'node:fs/promises'
import type { FileWatcher } from '../../agents/transcript/watch.ts'
import { branchLogPaths } from '../../host/branches.ts'
import type { Task } from '../../rules/tasks/task.ts'
import { type App, inBackground } from '../app.ts'
import { isLeftToForge, lookAtBranch } from './branches.ts'
import { coalesced } from './coalesce.ts'

const BRANCH_REST_MS = 250
/** Git writes a branch's log just before it moves the branch. */
const LOG_SETTLES_MS = 2000

export interface BranchWatch {
  /** Runs git only if a log has changed since the last look. */
  sweep(): Promise<void>
  release(): void
}

/** Null when the logs prove nothing: the branch's own, which comes first, is missing, or one has only just been written. */
async function stampOf(logs: string[]): Promise<string | null> {
  const stats = await Promise.all(logs.map((path) => stat(path).catch(() => null)))
  if (!stats[0] || stats.some((log) => log && Date.now() - log.mtimeMs < LOG_SETTLES_MS)) return null
  return stats.map((log) => log && `${log.ino} ${log.size} ${log.mtimeMs}`).join()
}

export function watchBranch(app: App, watcher: FileWatcher, task: Task): BranchWatch {
  const { root, branch, base } = task.workplace
  const finding =
    root && branch && base ? branchLogPaths(root, isLeftToForge(task) ? [branch] : [branch, base]) : Promise.resolve([])
  const logs = finding.catch((): string[] => [])
  let seen: string | null = null
  let looking: Promise<void> = Promise.resolve()

  async function readIfMoved(): Promise<void> {
    const stamp = await stampOf(await logs)
    if (stamp === null || stamp !== seen) seen = (await lookAtBranch(app, task.id)) ? stamp : null
  }

  function sweep(): Promise<void> {
    looking = looking.then(readIfMoved, readIfMoved)
    return looking
  }

  const look = coalesced(app, 'reading a branch', sweep, BRANCH_REST_MS)
  const watching = logs.then((paths) => paths.map((path) => watcher.watch(path, look))).finally(look)
  inBackground(app, 'watching a branch', finding)
  return { sweep, release: () => void watching.then((releases) => releases.map((release) => release())) }
}
