// `npm run bench -- NAME…` runs those measures; with no name, all of them. docs/performance.md gives the method.
import { cpus, loadavg } from 'node:os'
import { ensureBuilt } from '../scripts/lib/fresh-build.mjs'
import { fail } from '../scripts/lib/project.mjs'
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

function rowOf({ measure, value, baseline = '', target = '', isMet }) {
  const verdict = isMet === undefined ? '' : isMet ? 'met' : '**missed**'
  return `| ${[measure, value, baseline, target, verdict].join(' | ')} |`
}

const names = process.argv.slice(2)
const unknown = names.find((name) => !Object.hasOwn(MEASURES, name))
if (unknown) fail(`There is no measure ${unknown}; use ${Object.keys(MEASURES).join(', ')}.`)
if (process.platform !== 'linux') fail('The benchmark reads /proc; run it on Linux.')
ensureBuilt()
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => tidyUp().then(() => process.exit(1)))

const loadBefore = loadavg()[0].toFixed(1)
console.log('| Measure | Vigie | Baseline | Target | Verdict |\n|---|---|---|---|---|')
try {
  for (const [name, measure] of Object.entries(MEASURES)) {
    if (names.length > 0 && !names.includes(name)) continue
    const rows = await measure()
    console.log(rows.map(rowOf).join('\n'))
    if (rows.some(({ isMet }) => isMet === false)) process.exitCode = 1
  }
} finally {
  await tidyUp()
}
const machine = `${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}`
console.log(`\n${machine}. Load average: ${loadBefore} before, ${loadavg()[0].toFixed(1)} after.`)
