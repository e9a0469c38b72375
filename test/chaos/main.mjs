// `npm run chaos` runs the tests of this folder at full size. docs/proof.md gives the method.
import { randomInt } from 'node:crypto'
import { parseArgs } from 'node:util'
import { fail } from '../../scripts/lib/project.mjs'
import { runVitest } from '../../scripts/lib/vitest.mjs'

const USAGE = 'Usage: npm run chaos -- [--seed N] [--kills N]'

function readFlags() {
  try {
    return parseArgs({ options: { seed: { type: 'string' }, kills: { type: 'string' } } }).values
  } catch (error) {
    return fail(`${error.message}\n${USAGE}`)
  }
}

function wholeNumber(flag, written, least, most) {
  if (/^\d+$/.test(written) && Number(written) >= least && Number(written) <= most) return Number(written)
  return fail(`--${flag} takes a whole number from ${least} to ${most}, not "${written}".\n${USAGE}`)
}

const { seed = String(randomInt(1_000_000)), kills = '200' } = readFlags()
const size = { seed: wholeNumber('seed', seed, 0, 2 ** 32 - 1), kills: wholeNumber('kills', kills, 1, 2000) }
console.log(`npm run chaos -- --seed ${size.seed} --kills ${size.kills}`)
process.env.VIGIE_CHAOS = JSON.stringify(size)
await runVitest(['--project=e2e', '--reporter=verbose', 'test/chaos/'])
