import { stat } from 'node:fs/promises'
import type { FileWatcher } from '../../agents/transcript/watch.ts'
import { branchFiles } from '../../host/branches.ts'
import type { Task } from '../../rules/tasks/task.ts'
import { type App, inBackground } from '../app.ts'
import { isLeftToForge, lookAtBranch } from './branches.ts'
import { coalesced } from './coalesce.ts'

const BRANCH_REST_MS = 250

export interface BranchWatch {
  /** Runs git only if one of its files has changed since the last look. */
  sweep(): Promise<void>
  release(): void
}

/** Null when the files prove nothing: the branch's own log, which comes first, is missing. */
async function stampOf(files: string[]): Promise<string | null> {
  const stats = await Promise.all(files.map((path) => stat(path).catch(() => null)))
  return stats[0] ? stats.map((file) => file && `${file.ino} ${file.size} ${file.mtimeMs}`).join() : null
}

export function watchBranch(app: App, watcher: FileWatcher, task: Task): BranchWatch {
  const { root, branch, base } = task.workplace
  const finding =
    root && branch && base ? branchFiles(root, isLeftToForge(task) ? [branch] : [branch, base]) : Promise.resolve([])
  const files = finding.catch((): string[] => [])
  let seen: string | null = null
  let looking: Promise<void> = Promise.resolve()

  async function readIfMoved(): Promise<void> {
    const stamp = await stampOf(await files)
    if (stamp === null || stamp !== seen) seen = (await lookAtBranch(app, task.id)) ? stamp : null
  }

  function sweep(): Promise<void> {
    looking = looking.then(readIfMoved, readIfMoved)
    return looking
  }

  const look = coalesced(app, 'reading a branch', sweep, BRANCH_REST_MS)
  const watching = files.then((paths) => paths.map((path) => watcher.watch(path, look))).finally(look)
  inBackground(app, 'watching a branch', finding)
  return { sweep, release: () => void watching.then((releases) => releases.map((release) => release())) }
}
