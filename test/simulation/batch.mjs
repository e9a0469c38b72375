import { once } from 'node:events'
import { Worker } from 'node:worker_threads'

/** One seed is one workspace, which lives this long. */
const DAYS_A_SEED = 10

export function plansFor({ seed, days, events = 40 }) {
  return Array.from({ length: Math.ceil(days / DAYS_A_SEED) }, (_, index) => ({
    seed: seed + index,
    days: Math.min(DAYS_A_SEED, days - index * DAYS_A_SEED),
    events,
  }))
}

/** A thread that runs one plan at a time. */
export function startSimulator(source) {
  const worker = new Worker(source, { eval: true, execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 96 } })
  let last = Promise.resolve()
  async function runNow(plan) {
    worker.postMessage(plan)
    const [outcome] = await once(worker, 'message').catch((cause) => {
      throw new Error(`Seed ${plan.seed} broke the simulation itself`, { cause })
    })
    return outcome
  }
  return {
    run(plan) {
      last = last.then(() => runNow(plan))
      return last
    },
    stop: () => worker.terminate(),
  }
}

/** Shares the plans between threads, until `isEnough` holds of an outcome. Returns the outcomes in the plans' order. */
export async function runBatch(source, plans, { threads, isEnough }) {
  const outcomes = []
  const waiting = [...plans.entries()]
  async function drain() {
    const simulator = startSimulator(source)
    try {
      for (let next = waiting.shift(); next; next = waiting.shift()) {
        const [index, plan] = next
        outcomes[index] = await simulator.run(plan)
        if (isEnough(outcomes[index])) waiting.length = 0
      }
    } finally {
      await simulator.stop()
    }
  }
  await Promise.all(Array.from({ length: Math.min(threads, plans.length) }, drain))
  return outcomes
}

export function totalCounts(outcomes) {
  const totals = {}
  for (const { counts } of outcomes)
    for (const [kind, count] of Object.entries(counts)) totals[kind] = (totals[kind] ?? 0) + count
  return totals
}

export function describeFailure({ seed, days, failure: { checker, task, problem, events } }) {
  return [
    ...events,
    '',
    `Seed ${seed} fails the “${checker}” check${task && ` on task ${task}`}: ${problem}`,
    `Replay it with: npm run sim -- --seed ${seed} --days ${days}`,
  ].join('\n')
}
