import { version } from '../../../package.json'
import { SERVER } from '../../rules/actor.ts'
import { hostSilent } from '../../rules/tasks/placement.ts'
import {
  listNodes,
  markNode,
  type NodeFacts,
  saveHeartbeat,
  taskIdsMarkedSilent,
  unendedTaskIdsOn,
} from '../../store/nodes.ts'
import { markWorkspaceChanged } from '../../store/workspace.ts'
import { installedAgentNames } from '../agents.ts'
import type { App } from '../app.ts'
import { decide } from '../decide.ts'
import { coalesced } from '../sensors/coalesce.ts'
import { fillSlots } from '../tasks/slots.ts'
import { applyToTask, taskIn } from '../transaction.ts'

export async function factsOf(app: Pick<App, 'settings' | 'env' | 'url' | 'home'>): Promise<NodeFacts> {
  const { nodeUrl = app.url, maxRunning } = app.settings
  return { url: nodeUrl, home: app.home, version, maxRunning, agents: await installedAgentNames(app) }
}

/** With a time, the node has been silent since then, unless it has just been heard. With null, it is back. */
function markSilence(app: App, name: string, since: number | null): Promise<void> {
  return decide(app, async (transaction) => {
    const { writing } = transaction
    const node = (await listNodes(writing.db)).find((known) => known.name === name)
    if (!node || node.silent === (since !== null) || (since !== null && node.seenAt !== since)) return
    await markNode(writing.db, name, 'silent', since !== null)
    for (const id of await (since === null ? taskIdsMarkedSilent : unendedTaskIdsOn)(writing.db, name))
      await applyToTask(transaction, await taskIn(transaction, id), SERVER, (change) => hostSilent(change, since))
    await fillSlots(transaction)
    const revision = await markWorkspaceChanged(writing)
    transaction.afterCommit.push(() => app.events.emit('changed', { taskId: null, revision }))
  })
}

/** Says that this node is there, and looks out for the others. */
export function keepPresence(app: App): void {
  const { nodeBeatEveryMs, nodeSilentAfterMs } = app.settings.timings
  const { db } = app.store
  let lastBeatAt = 0
  let steadySince = 0
  let lastFacts = ''

  const beat = coalesced(app, 'beating', async () => {
    const facts = await factsOf(app)
    await saveHeartbeat(db, app.host, facts, app.clock.now())
    const now = app.clock.now()
    // After a gap of its own, as when the database was down, a node knows nothing of the others' silence.
    if (now - lastBeatAt > Math.max(nodeSilentAfterMs / 2, nodeBeatEveryMs * 2)) steadySince = now
    lastBeatAt = now
    look()
    if (JSON.stringify(facts) !== lastFacts) fill()
    lastFacts = JSON.stringify(facts)
  })

  // Apart from the beat, which must never wait for the workspace's lock.
  const fill = coalesced(app, 'filling slots', () => decide(app, fillSlots))
  const look = coalesced(app, 'looking at the other nodes', async () => {
    const nodes = await listNodes(db)
    const now = app.clock.now()
    const isSteady = now - steadySince >= nodeSilentAfterMs && now - lastBeatAt < nodeSilentAfterMs / 2
    const gone = nodes.filter(({ name, seenAt }) => isSteady && name !== app.host && now - seenAt > nodeSilentAfterMs)
    if (nodes.some(({ name, silent }) => name === app.host && silent)) await markSilence(app, app.host, null)
    for (const { name, seenAt, silent } of gone) if (!silent) await markSilence(app, name, seenAt)
    await app.cluster?.hearOthers()
    await app.jobs.mend?.(gone.map(({ name }) => name))
  })

  const timer = setInterval(beat, nodeBeatEveryMs)
  app.closing.addEventListener('abort', () => clearInterval(timer))
  beat()
}
