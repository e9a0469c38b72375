import { readFileSync } from 'node:fs'

/** Linux counts CPU time in hundredths of a second, on every architecture that Node runs on. */
const TICK_MS = 10

export function percentile(values, rank) {
  if (values.length === 0) throw new Error('Nothing was measured.')
  return values.toSorted((one, other) => one - other)[Math.ceil((values.length * rank) / 100) - 1]
}

export const median = (values) => percentile(values, 50)

export function rounded(value) {
  return value.toLocaleString('en', { maximumFractionDigits: value < 20 ? 1 : 0 })
}

export function spread(timesMs) {
  return `${[50, 95, 99].map((rank) => rounded(percentile(timesMs, rank))).join(' / ')} ms`
}

/** Of all its threads, and of the children that it has waited for. */
export function cpuMs(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ')
  return fields.slice(11, 15).reduce((sum, ticks) => sum + ticks * TICK_MS, 0)
}

export function residentMib(pid) {
  return /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024
}
