import { execa } from 'execa'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { describeFailure, plansFor, startSimulator, totalCounts } from './batch.mjs'
import { buildWorker } from './build.mjs'
import { EXPECTED_EVENTS } from './expected-events.ts'
import { MUTANTS } from './mutants.ts'
import type { Outcome, Plan } from './run.ts'

/** Any change to the product reshuffles what a seed does, so a search goes on for as long as it needs, up to this. */
const MOST_SEEDS = 150
const BATCH_SEEDS = 4

// These wait for nothing but the processor, of which a busy machine may give them little.
vi.setConfig({ testTimeout: 600_000 })

let source: string
let simulator: { run(plan: Plan & { mutant?: string }): Promise<Outcome>; stop(): Promise<unknown> }

beforeAll(async () => {
  source = await buildWorker(MUTANTS)
  simulator = startSimulator(source)
})

afterAll(async () => {
  vi.resetConfig()
  await simulator?.stop()
})

async function firstFailure(mutant: string): Promise<Outcome | undefined> {
  for (let seed = 1; seed <= MOST_SEEDS; seed++) {
    const outcome = await simulator.run({ seed, days: 2, events: 10, mutant })
    if (outcome.failure) return outcome
  }
}

test('no check fails in a batch where every kind of event and fault occurs', async () => {
  const outcomes: Outcome[] = []
  const missing = (): string[] => EXPECTED_EVENTS.filter((kind) => !(kind in totalCounts(outcomes)))
  for (const plan of plansFor({ seed: 1, days: 300 })) {
    const outcome = await simulator.run(plan)
    if (outcome.failure) expect.fail(describeFailure(outcome))
    if (outcomes.push(outcome) >= BATCH_SEEDS && missing().length === 0) break
  }
  expect(missing()).toEqual([])
})

test('a seed gives the same trace on a new thread as after other runs, and another seed does not', async () => {
  const plan = { seed: 7, days: 2, events: 0 }
  const fresh = startSimulator(source)
  const first: Outcome = await fresh.run(plan).finally(fresh.stop)
  expect(first.counts['agent: read']).toBeGreaterThan(0)
  expect((await simulator.run({ ...plan, seed: 8 })).hash).not.toBe(first.hash)
  expect(await simulator.run(plan)).toEqual(first)
})

describe('with a rule of the product broken', () => {
  test.each(MUTANTS)('“$checker” fails when $name', async ({ name, checker, says }) => {
    expect((await firstFailure(name))?.failure).toMatchObject({ checker, problem: expect.stringMatching(says) })
  })

  test('a failure replays exactly, and shows its last events and how to replay it', async () => {
    const mutant = 'a message is delivered as soon as it is sent'
    const failed = await firstFailure(mutant)
    expect(await firstFailure(mutant)).toEqual(failed)
    expect(describeFailure(failed)).toMatch(
      new RegExp(`server: sent a message[^]*VIOLATION[^]*npm run sim -- --seed ${failed?.seed} --days 2$`),
    )
  })

  test('a mutant whose passage has gone is refused', async () => {
    const stale = { ...MUTANTS[0], from: 'no such passage' }
    await expect(buildWorker([stale])).rejects.toThrow(/Rewrite the mutant .* exactly once: no such passage/)
  })
})

test.each([
  [['--days', '0'], '--days takes a whole number from 1'],
  [['--seed', '1.5'], '--seed takes a whole number from 1'],
  [['--weeks', '2'], "Unknown option '--weeks'"],
])('`npm run sim -- %s` is refused', async (args, words) => {
  const { exitCode, stderr } = await execa(process.execPath, ['test/simulation/main.mjs', ...args], { reject: false })
  expect({ exitCode, stderr }).toEqual({ exitCode: 1, stderr: expect.stringContaining(words) })
  expect(stderr).toContain('Usage: npm run sim')
})
