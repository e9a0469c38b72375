import { createFileWatcher } from '../../agents/transcript/watch.ts'
import { isFollowed, type Task } from '../../rules/tasks/task.ts'
import { followedTaskIds } from '../../store/task-queries.ts'
import type { App } from '../app.ts'
import { changeTask, decide, fillSlots } from '../decide.ts'
import { readTask } from '../read-task.ts'
import { coalesced } from './coalesce.ts'
import { createFollower, type Follower } from './follower.ts'
import { lookAtPanes } from './sessions.ts'

/** Watches every task of this host that something outside can still change, and sweeps for what was missed. */
export async function followTasks(app: App, replayReports: () => Promise<void>): Promise<void> {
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

  const checkPanes = coalesced(app, 'listing sessions', () => lookAtPanes(app))
  const sweep = coalesced(app, 'sweeping', async () => {
    checkPanes()
    for (const [id, follower] of [...followers]) {
      if (app.closing.aborted) return
      await follower
        .sweep()
        .catch((error: unknown) => app.log.error({ err: error, task: id }, 'sweeping a task failed'))
    }
  })
  const sweeper = setInterval(sweep, app.settings.timings.sweepEveryMs)

  app.events.on('task', onTask)
  watcher.watch(app.tmux.exitSignal, checkPanes)
  app.closing.addEventListener('abort', () => {
    clearInterval(sweeper)
    for (const follower of followers.values()) follower.release()
    watcher.close()
  })

  const ids = await followedTaskIds(app.store.db, app.host)
  for (const id of ids) onTask(id, await readTask(app, id))
  // What happened while the server was down comes first, so that no deadline acts on an old picture.
  for (const [id, follower] of [...followers]) {
    await follower.sweep().catch((error: unknown) => app.log.error({ err: error, task: id }, 'catching up failed'))
  }
  // An agent that finished and then exited has not been lost.
  await replayReports()
  checkPanes()
  // The settings may have changed, and with them the deadlines and the slots.
  await Promise.all(ids.map((id) => changeTask(app, id, () => undefined)))
  await decide(app, fillSlots)
}
