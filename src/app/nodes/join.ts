import { sharedRemoteForge } from '../../forge/local/shared-remote.ts'
import { createDbosQueue } from '../../store/dbos-queue.ts'
import type { Worker } from '../../store/job-queue.ts'
import type { PostgresEngine } from '../../store/postgres.ts'
import type { App } from '../app.ts'
// Loading them offers the work that another node's manager may ask of this one.
import '../manager/tools.ts'
import { followOtherNodes } from './feed.ts'
import { claimNodeName } from './naming.ts'
import { factsOf } from './presence.ts'

export { keepPresence } from './presence.ts'

/** Makes the app a node of the workspace in that database. To be called before anything uses it. */
export async function joinCluster(app: App, engine: PostgresEngine, worker: Worker): Promise<void> {
  app.host = await claimNodeName(app.store, await factsOf(app), app.clock.now(), app.settings.timings.nodeSilentAfterMs)
  app.forge = sharedRemoteForge
  const cluster = await followOtherNodes(app, engine)
  app.cluster = cluster
  app.jobs = await createDbosQueue({
    engine,
    host: app.host,
    // The job may come before the news of the commit that asked for it.
    worker: { ...worker, run: (effect) => cluster.hearOthers().then(() => worker.run(effect)) },
    warn: (problem) => app.log.warn({ problem: String(problem) }, 'the job queue'),
  })
}
