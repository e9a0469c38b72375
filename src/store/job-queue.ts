import type { EffectKind } from '../rules/change.ts'
import type { Effect } from './records.ts'

const FIRST_RETRY_MS = 500
const SLOWEST_RETRY_MS = 60_000

/** An effect that has to wait says for how long, and so holds up nothing else. */
export type EffectOutcome = { againInMs: number } | undefined

export interface JobQueue {
  /** The effect must already be in the table, which is the truth: this only runs it. */
  offer(effect: Effect): void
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

interface Worker {
  run(effect: Effect): Promise<EffectOutcome>
  complete(effect: Effect): Promise<void>
  onError(effect: Effect, error: unknown): void
}

/** Runs each effect at least once, and never two of one subject and kind at a time. */
export function createJobQueue(worker: Worker): JobQueue {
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
      return { againInMs: Math.min(FIRST_RETRY_MS * 2 ** job.failures++, SLOWEST_RETRY_MS) }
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
      if (closed) return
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
