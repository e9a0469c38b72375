import { setTimeout } from 'node:timers/promises'
import { cpuMs, residentMib, rounded } from '../lib/figures.mjs'
import { fleet } from '../lib/fleet.mjs'
import { createWorkspace, onEvents, startBareServer, startVigie } from '../lib/servers.mjs'
import { underLoad } from './load.mjs'

/** Three sweeps at their default period, and the time that a silent session takes to turn Idle. */
const WINDOW_S = 180

async function watchCost(server) {
  const { pid } = server.child
  const stopListening = await onEvents(server, () => undefined)
  const [cpuBefore, startedAt] = [cpuMs(pid), performance.now()]
  let peakMib = 0
  while (performance.now() - startedAt < WINDOW_S * 1000) {
    await setTimeout(1000)
    peakMib = Math.max(peakMib, residentMib(pid))
  }
  stopListening()
  return { cpuPercent: (100 * (cpuMs(pid) - cpuBefore)) / (performance.now() - startedAt), peakMib }
}

export async function idle(times) {
  await underLoad(times)
  const { vigie, bare } = await fleet(times)
  const windingDown = await watchCost(vigie)
  const servers = [vigie, bare, await startVigie(createWorkspace()), await startBareServer()]
  const [full, bareFull, empty, bareEmpty] = await Promise.all(servers.map(watchCost))
  const memory = (measure, own, baseline, limitMib) => ({
    measure,
    value: `${rounded(own.peakMib)} MiB`,
    baseline: `${rounded(baseline.peakMib)} MiB`,
    target: `≤ ${limitMib} MiB`,
    isMet: own.peakMib <= limitMib,
  })
  return [
    {
      measure: 'CPU and memory as the load ends and its sessions turn Idle',
      value: `${windingDown.cpuPercent.toFixed(2)}% of a core, ${rounded(windingDown.peakMib)} MiB`,
    },
    {
      measure: 'Idle CPU, 1,000 sessions',
      value: `${full.cpuPercent.toFixed(2)}% of a core`,
      baseline: `${bareFull.cpuPercent.toFixed(2)}%`,
      target: '≤ 1%',
      isMet: full.cpuPercent <= 1,
      costs: [
        { name: 'Idle CPU', amount: full.cpuPercent, unit: '% of a core' },
        { name: 'Idle memory', amount: full.peakMib, unit: ' MiB' },
      ],
    },
    memory('Idle memory, 1,000 sessions', full, bareFull, 200),
    memory('Idle memory, empty', empty, bareEmpty, 100),
  ]
}
