// `npm run bench -- [--stated] [--transcripts FOLDER] [NAME…]` runs those measures, or all: see docs/performance.md.
import { statSync } from 'node:fs'
import { cpus, loadavg } from 'node:os'
import { parseArgs } from 'node:util'
import { ensureBuilt } from '../scripts/lib/fresh-build.mjs'
import { fail } from '../scripts/lib/project.mjs'
import { ensureSystemTools } from '../scripts/lib/system-tools.mjs'
import { GROWTH_HEADING, growthRows, TIMES } from './lib/growth.mjs'
import { tidyUp } from './lib/scratch.mjs'
import { idle } from './measures/idle.mjs'
import { hook, latency } from './measures/load.mjs'
import { nodes } from './measures/nodes.mjs'
import { page } from './measures/page.mjs'
import { prs } from './measures/prs.mjs'
import { reading } from './measures/reading.mjs'
import { scale } from './measures/scale.mjs'
import { smoothness } from './measures/smoothness.mjs'
import { start } from './measures/start.mjs'
import { wave } from './measures/wave.mjs'

const MEASURES = { page, reading, latency, hook, idle, smoothness, start, scale, prs, wave, nodes }
/** These take how many times the stated size to run at, and give `costs` with their rows. */
const SIZED = ['reading', 'latency', 'hook', 'idle', 'start', 'scale', 'prs', 'wave']
const TOOLS = { smoothness: ['chromium'], nodes: ['postgresql'] }
const HEADING = ['Measure', 'Vigie', 'Baseline', 'Target']

function printHeading(cells) {
  console.log(`| ${cells.join(' | ')} | Verdict |\n|${'---|'.repeat(cells.length + 1)}`)
}

function printRow(cells, isMet) {
  if (isMet === false) process.exitCode = 1
  console.log(`| ${cells.join(' | ')} | ${isMet === undefined ? '' : isMet ? 'met' : '**missed**'} |`)
}

async function measureEach(names, times, onRows) {
  try {
    for (const name of names) onRows(await MEASURES[name](times, options))
  } finally {
    await tidyUp()
  }
}

function commandLine() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: { stated: { type: 'boolean' }, transcripts: { type: 'string' } },
    })
  } catch (error) {
    return fail(error.message)
  }
}

const { values: options, positionals: asked } = commandLine()
if (options.transcripts && !statSync(options.transcripts, { throwIfNoEntry: false })?.isDirectory())
  fail(`${options.transcripts} is not a folder.`)
const unknown = asked.find((name) => !Object.hasOwn(MEASURES, name))
if (unknown) fail(`There is no measure ${unknown}; use ${Object.keys(MEASURES).join(', ')}.`)
if (process.platform !== 'linux') fail('The benchmark reads /proc; run it on Linux.')
const names = Object.keys(MEASURES).filter((name) => asked.length === 0 || asked.includes(name))
ensureBuilt()
await ensureSystemTools(['git', 'tmux', ...names.flatMap((name) => TOOLS[name] ?? [])])
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => tidyUp().then(() => process.exit(1)))

const loadBefore = loadavg()[0].toFixed(1)
const stated = []
printHeading(HEADING)
await measureEach(names, 1, (rows) => {
  stated.push(...rows)
  for (const { measure, value, baseline = '', target = '', isMet } of rows)
    printRow([measure, value, baseline, target], isMet)
})

const sized = options.stated ? [] : names.filter((name) => SIZED.includes(name))
if (sized.length > 0) {
  console.log()
  printHeading(GROWTH_HEADING)
  await measureEach(sized, TIMES, (rows) => {
    for (const { cells, isMet } of growthRows(stated, rows)) printRow(cells, isMet)
  })
}
const machine = `${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}`
console.log(`\n${machine}. Load average: ${loadBefore} before, ${loadavg()[0].toFixed(1)} after.`)
