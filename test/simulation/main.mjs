// `npm run sim` runs the simulation. docs/proof.md gives the method.
import { createHash } from 'node:crypto'
import { availableParallelism } from 'node:os'
import { parseArgs } from 'node:util'
import { installPackages } from '../../scripts/lib/packages.mjs'
import { fail } from '../../scripts/lib/project.mjs'
import { describeFailure, plansFor, runBatch, totalCounts } from './batch.mjs'

const USAGE = 'Usage: npm run sim -- [--seed N] [--days N] [--events N] [--threads N]'
const DEFAULTS = { seed: 1, days: 10_000, events: 40, threads: availableParallelism() }
const LARGEST = { seed: 2 ** 31, days: 10_000_000, events: 5000, threads: 256 }
const PROGRESS_EVERY_DAYS = 1000

function readFlags() {
  const options = Object.fromEntries(Object.keys(DEFAULTS).map((name) => [name, { type: 'string' }]))
  try {
    const given = Object.entries(parseArgs({ options }).values).map(([name, written]) => {
      if (/^[1-9]\d*$/.test(written) && Number(written) <= LARGEST[name]) return [name, Number(written)]
      throw new Error(`--${name} takes a whole number from 1 to ${LARGEST[name]}, not “${written}”.`)
    })
    return { ...DEFAULTS, ...Object.fromEntries(given) }
  } catch (error) {
    return fail(`${error.message}\n${USAGE}`)
  }
}

const flags = readFlags()
installPackages()
const { buildWorker } = await import('./build.mjs')
const startedAt = performance.now()
const seconds = () => Math.round((performance.now() - startedAt) / 1000)
let daysRun = 0

function isEnough({ days, failure }) {
  daysRun += days
  if (daysRun % PROGRESS_EVERY_DAYS < days) console.error(`${daysRun} days in ${seconds()} s`)
  return failure !== null
}

const outcomes = await runBatch(await buildWorker(), plansFor(flags), { threads: flags.threads, isEnough })
const failed = outcomes.find(({ failure }) => failure)
if (failed) fail(describeFailure(failed))
const totals = totalCounts(outcomes)
for (const kind of Object.keys(totals).sort()) console.log(`${String(totals[kind]).padStart(9)}  ${kind}`)
const hash = createHash('sha1')
  .update(outcomes.map((outcome) => outcome.hash).join())
  .digest('hex')
const seeds = `seeds ${flags.seed} to ${outcomes.at(-1).seed}`
console.log(`\nNo check failed in ${totals.days} days (${seeds}), in ${seconds()} s. Trace ${hash.slice(0, 16)}.`)
