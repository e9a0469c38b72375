import { setTimeout } from 'node:timers/promises'
import { DBOS, DBOSClient, type DLogger } from '@dbos-inc/dbos-sdk'
import type { EffectKind } from '../rules/change.ts'
import { ANY_HOST, type Effect, findEffect, pendingEffects } from './effects.ts'
import { type JobQueue, retryAfterMs, type Worker } from './job-queue.ts'
import type { PostgresEngine } from './postgres.ts'

const APPLICATION = 'vigie'
/** DBOS strands the work of any other version. A job only names a row of the effects table, so this never changes. */
const VERSION = 'effects'
const WORKFLOW = 'effect'
const POLL_MS = 100
const TIDIED_AT_ONCE = 5000
const IDLE_TIMEOUT = '--idle_in_transaction_session_timeout=60000'

interface Job extends Effect {
  /** Counts the runs that asked for another. */
  round: number
  failures: number
}

interface Options {
  engine: PostgresEngine
  host: string
  worker: Worker
  warn(problem: unknown): void
}

function keyOf({ subject, kind }: Pick<Effect, 'subject' | 'kind'>): string {
  return `${subject} ${kind}`
}

function queueOf(host: string): string {
  return `effects of ${host}`
}

/** Otherwise DBOS sets it with a query that overlaps the next one, which pg deprecates. The person's own options win. */
function withIdleTimeout(written: string): string {
  const url = new URL(written)
  url.searchParams.set('options', `${IDLE_TIMEOUT} ${url.searchParams.get('options') ?? ''}`.trim())
  return url.href
}

/** Its id makes enqueuing it twice harmless. */
function placing(job: Job, delayMs = 0): Parameters<DBOSClient['enqueue']>[0] {
  const key = keyOf(job)
  const delay = delayMs > 0 ? { delaySeconds: delayMs / 1000 } : {}
  const workflowID = `${key} ${job.revision} ${job.round}`
  return {
    queueName: queueOf(job.host),
    queuePartitionKey: key,
    workflowName: WORKFLOW,
    workflowID,
    appVersion: VERSION,
    ...delay,
  }
}

/** A queue for each host and one for all, with a partition for each subject and kind. One process can hold only one. */
export async function createDbosQueue({ engine, host, worker, warn }: Options): Promise<JobQueue> {
  const ignore = (): void => undefined
  const logger: DLogger = { debug: ignore, info: ignore, warn, error: warn }
  const database = { systemDatabaseUrl: withIdleTimeout(engine.url), logger }
  const client = await DBOSClient.create({ ...database, systemDatabasePoolSize: 2, applicationName: APPLICATION })
  const queues = [queueOf(host), queueOf(ANY_HOST)]
  const pending = new Map<string, number>()
  const running = new Set<Promise<void>>()
  let open = ignore
  const opened = new Promise<void>((resolve) => {
    open = resolve
  })
  let isClosed = false

  function markPending(effect: Effect): void {
    pending.set(keyOf(effect), Math.max(effect.revision, pending.get(keyOf(effect)) ?? 0))
  }

  /** Returns when to run it again, or null once this job is no longer needed. */
  async function runOnce(job: Job): Promise<number | null> {
    const stored = await findEffect(engine.db, job.subject, job.kind)
    // Asked for again since, it has a job of its own further down the partition.
    if (stored?.revision !== job.revision) return null
    if (job.host === host) markPending(job)
    const outcome = await worker.run(stored)
    if (isClosed) return 0
    if (!outcome) await worker.complete(stored)
    return outcome?.againInMs ?? null
  }

  async function attempt(job: Job): Promise<void> {
    await opened
    let failures = 0
    const againInMs = await (isClosed ? Promise.resolve(0) : runOnce(job)).catch((error: unknown) => {
      if (isClosed) return 0
      worker.onError(job, error)
      failures = job.failures + 1
      return retryAfterMs(job.failures)
    })
    const next = { ...job, round: job.round + 1, failures }
    if (againInMs !== null) await client.enqueue(placing(next, againInMs), next)
    else if ((pending.get(keyOf(job)) ?? 0) <= job.revision) pending.delete(keyOf(job))
  }

  function track(job: Job): Promise<void> {
    const run = attempt(job).finally(() => running.delete(run))
    running.add(run)
    return run
  }

  async function mend(silentHosts: string[]): Promise<void> {
    const light = { loadInput: false, loadOutput: false }
    const idsOf = (jobs: { workflowID: string }[]): string[] => jobs.map(({ workflowID }) => workflowID)
    if (silentHosts.length > 0) {
      const held = await DBOS.listWorkflows({
        ...light,
        queueName: queueOf(ANY_HOST),
        executorId: silentHosts,
        status: 'PENDING',
      })
      if (held.length > 0) await DBOS.cancelWorkflows(idsOf(held))
    }
    const stored = await pendingEffects(engine.db, host)
    const live = idsOf(
      await DBOS.listWorkflows({ ...light, queueName: queues, status: ['ENQUEUED', 'DELAYED', 'PENDING'] }),
    )
    const covered = new Set(live.map((id) => id.slice(0, id.lastIndexOf(' '))))
    for (const effect of stored.filter((one) => !covered.has(`${keyOf(one)} ${one.revision}`))) {
      const job = { ...effect, round: Date.now(), failures: 0 }
      await client.enqueue(placing(job), job)
    }
    const status = ['SUCCESS', 'ERROR', 'CANCELLED', 'MAX_RECOVERY_ATTEMPTS_EXCEEDED'] as const
    const over = await DBOS.listWorkflows({ ...light, queueName: queues, status: [...status], limit: TIDIED_AT_ONCE })
    if (over.length > 0) await DBOS.deleteWorkflows(idsOf(over))
  }

  DBOS.registerWorkflow((job: Job) => DBOS.runStep(() => track(job), { name: 'run' }), { name: WORKFLOW })
  DBOS.setConfig({
    ...database,
    name: APPLICATION,
    applicationVersion: VERSION,
    executorID: host,
    listenQueues: queues,
    systemDatabasePoolSize: 5,
  })
  await DBOS.launch()
  for (const name of queues)
    await DBOS.registerQueue(name, {
      partitionConcurrency: 1,
      minPollingIntervalMs: POLL_MS,
      onConflict: 'always_update',
    })

  return {
    async enqueue(effect) {
      const job = { ...effect, round: 0, failures: 0 }
      await client.enqueueInTransaction(engine.writingClient(), placing(job), job)
    },
    offer: (effect) => void (effect.host === host && markPending(effect)),
    async start() {
      open()
      await mend([])
    },
    mend,
    isPending: (subject, kind) => pending.has(keyOf({ subject, kind })),
    async finished(subject: string, kind: EffectKind) {
      while (!isClosed && (await findEffect(engine.db, subject, kind))) await setTimeout(POLL_MS)
    },
    async close() {
      isClosed = true
      open()
      await Promise.allSettled(running)
      await DBOS.shutdown({ deregister: true })
      await client.destroy()
    },
  }
}
