import type { createFileWatcher } from '../../agents/transcript/watch.ts'
import { isAheadOfClock } from '../../rules/tasks/clock-set-back.ts'
import { isBranchFollowed, isSessionFollowed, type Task } from '../../rules/tasks/task.ts'
import { adapterOf } from '../agents.ts'
import type { App } from '../app.ts'
import { changeTask } from '../decide.ts'
import { sessionLink } from '../session-link.ts'
import { type BranchWatch, watchBranch } from './branch-watch.ts'
import { isLeftToForge } from './branches.ts'
import { coalesced } from './coalesce.ts'
import { probeSession } from './sessions.ts'
import { catchUp } from './transcripts.ts'

/** Raw output only says "still working", so it need not be heard more often than this. */
const OUTPUT_REST_MS = 1000

type Release = () => void

export interface Follower {
  /** Starts and stops watching, to match the task as it now is. */
  update(task: Task): void
  /** Reads everything again, in case a change was missed. */
  sweep(): Promise<void>
  release(): void
}

/** A set of things held open, each under a key. */
function holdings(): (wanted: Map<string, () => Release>) => void {
  const held = new Map<string, Release>()
  return (wanted) => {
    for (const [key, release] of held) {
      if (wanted.has(key)) continue
      held.delete(key)
      release()
    }
    for (const [key, acquire] of wanted) if (!held.has(key)) held.set(key, acquire())
  }
}

export function createFollower(app: App, watcher: ReturnType<typeof createFileWatcher>, first: Task): Follower {
  const { id } = first
  const adapter = adapterOf(first.agent)
  const hold = holdings()
  const probeSoon = coalesced(app, 'probing a session', probe)
  let task: Task | null = first
  let probed: string[] = []
  let branchWatch: BranchWatch | null = null

  function watchAndRead(path: string, restMs: number): Release {
    const read = coalesced(app, 'reading a transcript', () => catchUp(app, id, path), restMs)
    const release = watcher.watch(path, read)
    read()
    return release
  }

  /** The file may have changed between the probe that named it and this watch. */
  function watchAndProbe(path: string): Release {
    const release = watcher.watch(path, probeSoon)
    probeSoon()
    return release
  }

  function holdBranch(current: Task): Release {
    branchWatch = watchBranch(app, watcher, current)
    return branchWatch.release
  }

  function wanted(current: Task): Map<string, () => Release> {
    const all = new Map<string, () => Release>()
    if (isBranchFollowed(current))
      all.set(isLeftToForge(current) ? 'branch' : 'branch and base', () => holdBranch(current))
    if (!isSessionFollowed(current)) return all
    const transcript = current.conversation?.transcript
    if (transcript) all.set(transcript, () => watchAndRead(transcript, 0))
    for (const { path, role } of current.sideFiles)
      all.set(path, () => watchAndRead(path, role === 'subagent' ? 0 : OUTPUT_REST_MS))
    for (const path of probed) all.set(`probe ${path}`, () => watchAndProbe(path))
    const { connect } = adapter
    if (connect && !current.readOnly) all.set(`run ${current.session.run}`, () => connect(sessionLink(app, current)))
    return all
  }

  async function probe(): Promise<void> {
    if (!task || !isSessionFollowed(task)) return
    const paths = await probeSession(app, id)
    // A file that is being rewritten reads as missing, and its next change must still be heard.
    if (paths.length === 0 || paths.join() === probed.join()) return
    probed = paths
    if (task) hold(wanted(task))
  }

  return {
    update(current) {
      const hasMoved =
        current.conversation?.id !== task?.conversation?.id || current.session.phase !== task?.session.phase
      const isUnprobed = probed.length === 0 && current.turn.open !== task?.turn.open
      const hasNewDialog = current.dialogs.length > (task?.dialogs.length ?? 0)
      if (current.session.run !== task?.session.run) probed = []
      task = current
      hold(wanted(current))
      if (hasMoved || isUnprobed || hasNewDialog || current === first) probeSoon()
    },
    async sweep() {
      if (task && isAheadOfClock(task, app.clock.now())) await changeTask(app, id, () => undefined)
      if (task && isSessionFollowed(task)) await catchUp(app, id)
      await probe()
      if (task && isBranchFollowed(task)) await branchWatch?.sweep()
    },
    release() {
      task = null
      hold(new Map())
    },
  }
}
