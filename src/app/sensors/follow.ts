import { setImmediate, setTimeout } from 'node:timers/promises'
import { createFileWatcher } from '../../agents/transcript/watch.ts'
import { Outage } from '../../rules/outage.ts'
import { isFollowed, type Task } from '../../rules/tasks/task.ts'
import { followedTaskIds } from '../../store/task-queries.ts'
import type { App } from '../app.ts'
import { changeTask, decide } from '../decide.ts'
import { fillSlots } from '../tasks/slots.ts'
import { taskIn } from '../transaction.ts'
import { coalesced } from './coalesce.ts'
import { createFollower, type Follower } from './follower.ts'
import { lookAtPanes } from './sessions.ts'

const ADOPTED_AT_ONCE = 16
/** Whoever started the server waits for its first answer, so asking tmux and reading many sessions come after it. */
const HEAD_START_MS = 200
/** The signal of an exit can come before tmux knows of it, so the panes get a second look. */
const EXIT_NOTICED_MS = 1000
const AFTER_OUTAGE_MS = 1000

/**
 * Watches every task of this host that something outside can still change, and sweeps for what was missed.
 * It first catches up on the tasks that Vigie launched. It returns how to catch up on the adopted ones, which may be
 * many, and for which no request has to wait.
 */
export async function followTasks(app: App, replayReports: () => Promise<void>): Promise<() => Promise<void>> {
  const watcher = createFileWatcher()
  const followers = new Map<string, Follower>()

  function onTask(id: string, task: Task | null): void {
    if (task && isFollowed(task) && task.host === app.host && !app.closing.aborted) {
      app.followed.set(id, task)
      const follower = followers.get(id) ?? createFollower(app, watcher, task)
      followers.set(id, follower)
      follower.update(task)
      return
    }
    app.followed.delete(id)
    followers.get(id)?.release()
    followers.delete(id)
  }

  async function sweepEach(ids: string[]): Promise<void> {
    for (const id of ids) {
      // Most of a sweep never waits, and would otherwise hold up every request.
      await setImmediate()
      if (app.closing.aborted) return
      await followers
        .get(id)
        ?.sweep()
        .catch((error: unknown) => app.log.error({ err: error, task: id }, 'sweeping a task failed'))
    }
  }

  const checkPanes = coalesced(app, 'listing sessions', () => lookAtPanes(app))
  const checkPanesIn = (delayMs: number): void =>
    void setTimeout(delayMs, null, { ref: false, signal: app.closing }).then(checkPanes, () => undefined)
  const sweep = coalesced(app, 'sweeping', () => {
    checkPanes()
    return sweepEach([...followers.keys()])
  })
  const sweeper = setInterval(sweep, app.settings.timings.sweepEveryMs)

  app.events.on('task', onTask)
  watcher.watch(app.tmux.exitSignal, () => {
    checkPanes()
    checkPanesIn(EXIT_NOTICED_MS)
  })
  app.closing.addEventListener('abort', () => {
    clearInterval(sweeper)
    for (const follower of followers.values()) follower.release()
    watcher.close()
  })

  /** Read among the writes, so that no commit can come between the reading and the following. */
  const follow = (id: string): Promise<unknown> =>
    decide(app, async (transaction) => {
      const task = await taskIn(transaction, id)
      transaction.afterCommit.push(() => onTask(task.id, task))
    })
  // The settings may have changed, and with them the deadlines and the slots.
  const settle = (id: string): Promise<void> => changeTask(app, id, () => undefined)

  async function followAdopted(): Promise<void> {
    const adopted = await followedTaskIds(app.store.db, app.host, 'adopted')
    if (adopted.length > ADOPTED_AT_ONCE) await setTimeout(HEAD_START_MS)
    while (adopted.length > 0 && !app.closing.aborted) {
      const some = adopted.splice(0, ADOPTED_AT_ONCE)
      try {
        await Promise.all(some.map(follow))
        await sweepEach(some)
        await Promise.all(some.map(settle))
      } catch (error) {
        // No sweep would ever find a task that is not followed.
        if (!(error instanceof Outage)) throw error
        adopted.push(...some)
        await setTimeout(AFTER_OUTAGE_MS)
      }
    }
  }

  const launched = await followedTaskIds(app.store.db, app.host, 'launched')
  await Promise.all(launched.map(follow))
  // What happened while the server was down comes first, so that no deadline acts on an old picture.
  await sweepEach(launched)
  // An agent that finished and then exited has not been lost.
  await replayReports()
  checkPanesIn(HEAD_START_MS)
  await Promise.all(launched.map(settle))
  await decide(app, fillSlots)
  return followAdopted
}
