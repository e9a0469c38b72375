import type { Checker } from './checkers/checker.ts'
import { attachCheckers } from './checkers/index.ts'
import { enter } from './machine/current.ts'
import { insist } from './world/page.ts'
import { clearEverything, tidyUp, workFor } from './world/people.ts'
import { DAY, HOUR, MINUTE } from './world/timeline.ts'
import { type Violation, World } from './world/world.ts'

const MOST_STEPS_IN_TEN_MINUTES = 30_000

export interface Plan {
  seed: number
  days: number
  /** How many of the last events to keep, if it fails. */
  events: number
}

export interface Outcome extends Omit<Plan, 'events'> {
  hash: string
  counts: Record<string, number>
  failure: (Violation & { events: string[] }) | null
}

async function keepAuditing(world: World, checkers: Checker[]): Promise<never> {
  for (;;) {
    await world.time.sleep(world.random.between(MINUTE, 9 * MINUTE))
    for (const checker of checkers) await checker.audit?.()
  }
}

/** Each day has some hours of work and faults, then an evening with neither. Most nights, the server is down. */
async function liveThrough(world: World, days: number, checkers: Checker[]): Promise<void> {
  await world.server.boot()
  await insist(world, 'POST /api/repos', { path: '/repo' })
  void keepAuditing(world, checkers)
  for (let day = 0; day < days; day++) {
    const nextMorning = world.time.now + DAY
    world.isStormy = true
    await workFor(world, world.random.duration(10 * MINUTE, 2 * HOUR))
    world.isStormy = false
    await tidyUp(world)
    await world.time.sleep(2 * HOUR)
    if (world.random.chance(0.6)) world.server.stayDownUntil(nextMorning - MINUTE)
    await world.time.sleep(nextMorning - world.time.now)
    world.trace.count('days')
  }
  await clearEverything(world)
  for (const checker of checkers) checker.atEnd?.()
}

/** A server that spins would otherwise only make the run endless. To be called at each step. */
function paceWatcher(world: World): () => boolean {
  let [steps, since] = [0, world.time.now]
  return () => {
    if (world.time.now - since > 10 * MINUTE) [steps, since] = [0, world.time.now]
    if (++steps > MOST_STEPS_IN_TEN_MINUTES) world.fail('errors', '', 'the server is in a busy loop')
    return world.violation !== null
  }
}

/** One workspace, from its first start. The seed decides everything that happens in it. */
export async function simulate({ seed, days, events }: Plan): Promise<Outcome> {
  const world = new World(seed)
  enter(world)
  const blame = (error: unknown): void => world.server.blame(error, 'an unhandled rejection')
  process.on('unhandledRejection', blame)
  const giveUpAt = world.time.now + (days + 3) * DAY
  let isOver = false
  void liveThrough(world, days, attachCheckers(world)).then(() => {
    isOver = true
  })
  const watchPace = paceWatcher(world)
  await world.time.runUntil(() => watchPace() || isOver || world.time.now > giveUpAt)
  await new Promise((resolve) => setImmediate(resolve))
  if (!isOver) world.fail('errors', '', 'the run never came to its end')
  const { violation, trace } = world
  const failure = violation && { ...violation, events: trace.last(events, violation.task) }
  const outcome = { seed, days, hash: trace.digest(), counts: { ...trace.counts }, failure }

  // The next run shares this one's modules, so its server must unwind too.
  await world.shutDown()
  process.off('unhandledRejection', blame)
  return outcome
}
