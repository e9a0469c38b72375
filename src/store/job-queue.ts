import type { EffectKind } from '../rules/change.ts'
import { ANY_HOST, type Effect } from './effects.ts'

const FIRST_RETRY_MS = 500
const SLOWEST_RETRY_MS = 60_000

/** An effect that has to wait says for how long, and so holds up nothing else. */
export type EffectOutcome = { againInMs: number } | undefined

/** The effects table is the truth: a queue only runs what is in it. */
export interface JobQueue {
  /** Called in the transaction that stores the effect. */
  enqueue?(effect: Effect): Promise<void>
  /** Called once that transaction has committed. */
  offer(effect: Effect): void
  /** Takes up what an earlier process left, which must have been offered first. */
  start?(): Promise<void>
  /** Takes over the effects of any host that those hosts were running, and finds any effect that no job stands for. */
  mend?(silentHosts: string[]): Promise<void>
  /** Whether this host has it to run, or is running it. */
  isPending(subject: string, kind: EffectKind): boolean
  /** Resolves once that effect has run to its end, or at once if none is pending. */
  finished(subject: string, kind: EffectKind): Promise<void>
  close(): Promise<void>
}

interface Job {
  effect: Effect
  running: Promise<void> | null
  timer: NodeJS.Timeout | undefined
  failures: number
  waiters: (() => void)[]
}

export interface Worker {
  run(effect: Effect): Promise<EffectOutcome>
  complete(effect: Effect): Promise<void>
  onError(effect: Effect, error: unknown): void
}

export function retryAfterMs(failures: number): number {
  return Math.min(FIRST_RETRY_MS * 2 ** failures, SLOWEST_RETRY_MS)
}

/** Runs each effect at least once, and never two of one subject and kind at a time. */
export function createJobQueue(host: string, worker: Worker): JobQueue {
  const jobs = new Map<string, Job>()
  const keyOf = (subject: string, kind: EffectKind): string => `${subject} ${kind}`
  let closed = false

  async function attempt(job: Job, effect: Effect): Promise<EffectOutcome> {
    try {
      const outcome = await worker.run(effect)
      if (!outcome && !closed) await worker.complete(effect)
      job.failures = 0
      return outcome
    } catch (error) {
      if (!closed) worker.onError(effect, error)
      return { againInMs: retryAfterMs(job.failures++) }
    }
  }

  function release({ effect, timer, waiters }: Job): void {
    clearTimeout(timer)
    jobs.delete(keyOf(effect.subject, effect.kind))
    for (const resolve of waiters) resolve()
  }

  function start(job: Job): void {
    if (job.running) return
    clearTimeout(job.timer)
    const { effect } = job
    job.running = attempt(job, effect).then((outcome) => {
      job.running = null
      if (closed) release(job)
      else if (job.effect !== effect) start(job)
      else if (outcome) job.timer = setTimeout(start, outcome.againInMs, job)
      else release(job)
    })
  }

  return {
    offer(effect) {
      if (closed || (effect.host !== host && effect.host !== ANY_HOST)) return
      const key = keyOf(effect.subject, effect.kind)
      const job = jobs.get(key) ?? { effect, running: null, timer: undefined, failures: 0, waiters: [] }
      if (effect.revision > job.effect.revision) job.effect = effect
      jobs.set(key, job)
      start(job)
    },
    isPending: (subject, kind) => jobs.has(keyOf(subject, kind)),
    finished: (subject, kind) =>
      new Promise((resolve) => {
        const job = jobs.get(keyOf(subject, kind))
        if (job) job.waiters.push(resolve)
        else resolve()
      }),
    async close() {
      closed = true
      // A running effect may be waiting for one of these.
      for (const job of jobs.values()) if (!job.running) release(job)
      await Promise.all([...jobs.values()].map(({ running }) => running))
    },
  }
}
