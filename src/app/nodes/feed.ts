import { serialByKey } from '../../host/serial.ts'
import { hostsOfTasksSince } from '../../store/nodes.ts'
import type { PostgresEngine } from '../../store/postgres.ts'
import { changesSince, currentRevision, nextDeadlineAt } from '../../store/task-queries.ts'
import { loadTask } from '../../store/tasks.ts'
import { type App, inBackground } from '../app.ts'
import { decide } from '../decide.ts'
import { hearOfManager } from '../manager/switch.ts'
import { coalesced } from '../sensors/coalesce.ts'
import { nodeToken } from '../tokens.ts'
import type { Cluster } from './cluster.ts'
import { relayNews } from './relay.ts'
import { followRights } from './rights.ts'

/** Read among the writes, so that an older state never follows a newer one. */
function readAgain(app: App, id: string): Promise<void> {
  return decide(app, async ({ writing, afterCommit }) => {
    const task = await loadTask(writing.db, id)
    afterCommit.push(() => app.events.emit('task', id, task?.id === id ? task : null))
  })
}

/** Turns the other nodes' commits into the events that this one's own give. A notification only says to look. */
export async function followOtherNodes(app: App, engine: PostgresEngine): Promise<Cluster> {
  const { db } = app.store
  const inTurn = serialByKey()
  const told = new Set<number>()
  const hearOfRights = await followRights(db, app.events)
  let next: Promise<void> | null = null

  async function hear(): Promise<void> {
    next = null
    const upTo = await currentRevision(db)
    if (upTo === cluster.heardUpTo) return
    const changes = await changesSince(db, cluster.heardUpTo)
    const theirs = changes.filter(({ revision }) => !told.has(revision))
    const hosts = theirs.length > 0 ? await hostsOfTasksSince(db, cluster.heardUpTo) : new Map<string, string>()
    const own = theirs.flatMap(({ taskId }) => (taskId !== null && hosts.get(taskId) === app.host ? [taskId] : []))
    await Promise.all(own.map((id) => readAgain(app, id)))
    const isWiderThanTasks = changes.some(({ taskId }) => taskId === null)
    if (isWiderThanTasks) {
      await hearOfRights()
      await hearOfManager(app)
      app.events.emit('heard')
    }
    const deadlineAt = own.length > 0 || isWiderThanTasks ? await nextDeadlineAt(db, app.host) : null
    if (deadlineAt !== null) app.events.emit('deadline', deadlineAt)
    cluster.heardUpTo = upTo
    for (const changed of theirs) app.events.emit('changed', changed)
    for (const revision of told) if (revision <= upTo) told.delete(revision)
  }

  const cluster: Cluster = {
    heardUpTo: await currentRevision(db),
    token: nodeToken(app),
    hearOthers() {
      next ??= inTurn('', hear)
      return next
    },
  }
  const hearSoon = coalesced(app, 'hearing the other nodes', cluster.hearOthers)
  const takeNews = relayNews(app, engine)
  app.events.on('changed', ({ revision }) => told.add(revision))
  engine.listen(
    (words) => (words === '' ? hearSoon() : inBackground(app, 'relaying news', takeNews(words))),
    app.closing,
  )
  return cluster
}
