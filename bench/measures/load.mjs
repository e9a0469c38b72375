import { once } from 'node:events'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { dist } from '../../scripts/lib/project.mjs'
import { cpuMs, median, percentile, residentMib, rounded, spread } from '../lib/figures.mjs'
import { fleet, hookOf, writeNextLine } from '../lib/fleet.mjs'
import { shared, startProcess } from '../lib/scratch.mjs'
import { call, onEvents } from '../lib/servers.mjs'

const LINES_A_SECOND = 200
const HOOKS_A_SECOND = 20
const WARM_UP_MS = 5000
/** One whole sweep falls in it. */
const LOAD_MS = 60_000
/** A server that is behind gets to catch up, for as long as it answers a line this often. */
const LATE_EVENTS_MS = 5000
const PROCESS_RUNS = 15

/** Calls at random moments, at that mean rate, without waiting for what the last call began. Returns how often. */
async function atRate(perSecond, durationMs, act) {
  const gapMs = () => (-Math.log(1 - Math.random()) * 1000) / perSecond
  const [endsAt, acts] = [performance.now() + durationMs, []]
  for (let dueAt = performance.now(); dueAt < endsAt; dueAt += gapMs()) {
    if (dueAt > performance.now()) await setTimeout(dueAt - performance.now())
    acts.push(act(acts.length))
  }
  return (await Promise.all(acts)).length
}

/** Times each line to the next event that names its session. One that never gets its event counts as infinite. */
async function timeEvents(server, keyOf) {
  const waiting = new Map()
  const timesMs = []
  const stopListening = await onEvents(server, (event) => {
    for (const writtenAt of waiting.get(keyOf(event)) ?? []) timesMs.push(performance.now() - writtenAt)
    waiting.delete(keyOf(event))
  })
  return {
    written: (session, at) => waiting.set(keyOf(session), [...(waiting.get(keyOf(session)) ?? []), at]),
    async finish() {
      for (let timedBefore = -1; timesMs.length > timedBefore; await setTimeout(LATE_EVENTS_MS))
        timedBefore = timesMs.length
      stopListening()
      return [...timesMs, ...[...waiting.values()].flat().map(() => Infinity)]
    },
  }
}

function toolHook(hooked, count) {
  return {
    ...hookOf(hooked, ['PreToolUse', 'PostToolUse', 'PostToolBatch'][count % 3]),
    tool_name: 'Bash',
    tool_input: { command: 'npm test', description: 'Run the tests' },
    tool_use_id: `toolu_${Math.floor(count / 3)}`,
  }
}

async function timed(timesMs, work) {
  const startedAt = performance.now()
  await work()
  timesMs.push(performance.now() - startedAt)
}

async function replay({ sessions, vigie, bare, hooked }, times, durationMs) {
  const timers = [await timeEvents(vigie, ({ taskId }) => taskId), await timeEvents(bare, ({ path }) => path)]
  const [hooksMs, bareHooksMs] = [[], []]
  const cpuBefore = cpuMs(vigie.child.pid)
  const hooksTo = (server, timesMs) =>
    atRate(HOOKS_A_SECOND, durationMs, (count) => timed(timesMs, () => call(server, '/hook', toolHook(hooked, count))))
  const [lines] = await Promise.all([
    atRate(LINES_A_SECOND * times, durationMs, (count) => {
      const [session, at] = [sessions[count % sessions.length], performance.now()]
      if (writeNextLine(session).isActivity) for (const timer of timers) timer.written(session, at)
    }),
    hooksTo(hooked, hooksMs),
    hooksTo(bare, bareHooksMs),
  ])
  const cpuPercent = (100 * (cpuMs(vigie.child.pid) - cpuBefore)) / durationMs
  const resident = residentMib(vigie.child.pid)
  const [eventsMs, bareEventsMs] = await Promise.all(timers.map((timer) => timer.finish()))
  return { rate: (1000 * lines) / durationMs, cpuPercent, resident, eventsMs, bareEventsMs, hooksMs, bareHooksMs }
}

export const underLoad = shared(async (times) => {
  const running = await fleet(times)
  await replay(running, times, WARM_UP_MS)
  return replay(running, times, LOAD_MS)
})

export async function latency(times) {
  const { rate, cpuPercent, resident, eventsMs, bareEventsMs } = await underLoad(times)
  return [
    {
      measure: `Line written → event, p50 / p95 / p99; 1,000 sessions, ${rounded(rate)} lines/s`,
      value: spread(eventsMs),
      baseline: spread(bareEventsMs),
      target: 'p95 ≤ 100 ms',
      isMet: percentile(eventsMs, 95) <= 100,
      // The slowest is endless if a line got no event.
      costs: [
        { name: 'Line written → event, p95', amount: percentile(eventsMs, 95), unit: ' ms' },
        { name: 'The slowest line', amount: percentile(eventsMs, 100), unit: ' ms' },
      ],
    },
    {
      measure: 'Lines timed, and those that got no event',
      value: `${rounded(eventsMs.length)}, ${eventsMs.filter((ms) => ms === Infinity).length}`,
      target: 'none lost',
      isMet: !eventsMs.includes(Infinity),
    },
    {
      measure: 'CPU and memory under that load',
      value: `${rounded(cpuPercent)}% of a core, ${rounded(resident)} MiB`,
      costs: [{ name: 'CPU under that load', amount: cpuPercent, unit: '% of a core' }],
    },
  ]
}

export async function hook(times) {
  const { hooksMs, bareHooksMs } = await underLoad(times)
  const { hooked } = await fleet(times)
  const [processMs, emptyMs] = [[], []]
  const run = (args, input) => {
    const child = startProcess(process.execPath, args, { env: { VIGIE_URL: hooked.url, VIGIE_TOKEN: hooked.token } })
    child.stdin.end(input)
    return once(child, 'exit')
  }
  for (let count = 0; count < PROCESS_RUNS; count++) {
    await timed(processMs, () => run([join(dist, 'hook.js'), 'spool'], JSON.stringify(toolHook(hooked, count))))
    await timed(emptyMs, () => run(['--eval', '']))
  }
  return [
    {
      measure: 'Tool-call hook under that load, p50 / p95 / p99',
      value: spread(hooksMs),
      baseline: spread(bareHooksMs),
      target: 'p99 ≤ 10 ms',
      isMet: percentile(hooksMs, 99) <= 10,
      costs: [{ name: 'Tool-call hook, p99', amount: percentile(hooksMs, 99), unit: ' ms' }],
    },
    {
      measure: 'Hook process, used for dialogs and starts only',
      value: `${rounded(median(processMs))} ms`,
      baseline: `${rounded(median(emptyMs))} ms`,
    },
  ]
}
