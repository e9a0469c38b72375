// `read-file.mjs PATH [AGENT READER]` reads a transcript with that reader, or else with readline and JSON.parse.
import { once } from 'node:events'
import { createReadStream, readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { pathToFileURL } from 'node:url'

const [path, agent, reader] = process.argv.slice(2)
const { readOn } = reader ? await import(pathToFileURL(reader).href) : {}
let count = 0

const [cpuBefore, startedAt] = [process.cpuUsage(), performance.now()]
if (readOn) {
  for (let read = { cursor: null, more: true }; read.more; count += read.facts.length)
    read = await readOn(agent, path, read.cursor)
} else {
  // The event is faster than `for await`.
  const lines = createInterface({ input: createReadStream(path) })
  await once(
    lines.on('line', (line) => (count += JSON.parse(line).type ? 1 : 0)),
    'close',
  )
}
const wallMs = performance.now() - startedAt
const { user, system } = process.cpuUsage(cpuBefore)
// `maxRSS` would count what the parent held when it forked.
const peakMib = /VmHWM:\s+(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1] / 1024
console.log(JSON.stringify({ count, wallMs, cpuMs: (user + system) / 1000, peakMib }))
