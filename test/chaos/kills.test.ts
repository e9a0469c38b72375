import { setTimeout } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { audit } from './audit.ts'
import { createDice } from './dice.ts'
import { runLoad } from './load.ts'
import { type Rig, startRig } from './rig.ts'
import { printCounts, size } from './size.ts'

const KILLED_AS_IT_STARTS = 0.3
/** Lives are measured in starts, or a busy machine would get no work done between two kills. */
const LONGEST_LIFE_IN_STARTS = 3
const LONGEST_LIFE_MS = { least: 1500, most: 6000 }
const LONGEST_DOWN_MS = 200

/** Returns how many of the kills came before the server was ready. */
async function killRepeatedly(rig: Rig, goesOn: () => boolean) {
  const dice = createDice(size.seed, 'kills')
  let [startMs, whileStarting] = [500, 0]
  let starting = Promise.resolve()
  for (let kills = 0; kills < size.kills && goesOn(); kills++) {
    const [isEarly, moment] = [dice.fraction() < KILLED_AS_IT_STARTS, dice.fraction()]
    if (!isEarly) await starting
    const lifeMs = Math.min(Math.max(startMs * LONGEST_LIFE_IN_STARTS, LONGEST_LIFE_MS.least), LONGEST_LIFE_MS.most)
    // The first half of a start is mostly Node's own.
    await setTimeout(isEarly ? startMs * (0.5 + moment / 2) : lifeMs * moment)
    if (!rig.isUp) whileStarting++
    await Promise.all([rig.kill(), starting])
    await setTimeout(dice.below(LONGEST_DOWN_MS))
    const since = performance.now()
    starting = rig.start().then(() => {
      if (rig.isUp) startMs = performance.now() - since
    })
  }
  await starting
  return whileStarting
}

test(`${size.kills} kills under load lose and double nothing`, { timeout: 300_000 + size.kills * 15_000 }, async () => {
  // However long the run, a task that was left alone must not ask for attention.
  const rig = await startRig({ timings: { controlAskAfter: '20d' } })
  let goesOn = true
  const untilEither = <Result>(work: Promise<Result>) => work.finally(() => (goesOn = false))
  const killing = untilEither(killRepeatedly(rig, () => goesOn))
  await untilEither(runLoad(rig, size.seed, () => goesOn)).finally(() => killing)

  printCounts(`Seed ${size.seed}`, { kills: size.kills, 'while starting': await killing, ...rig.ledger.counts() })
  await expect.poll(() => audit(rig), { interval: 1000 }).toEqual([])
  expect(rig.ledger.entries.filter(({ outcome }) => outcome === 'refused')).toEqual([])
  expect(rig.loggedErrors()).toEqual([])
})
