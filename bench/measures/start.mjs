import { median, rounded } from '../lib/figures.mjs'
import { fleet } from '../lib/fleet.mjs'
import { stop } from '../lib/scratch.mjs'
import { call, createWorkspace, startBareServer, startVigie } from '../lib/servers.mjs'

const RUNS = 11

async function timeToAnswer(startServer) {
  const startedAt = performance.now()
  const server = await startServer()
  await call(server, '/api/tasks?limit=1')
  const elapsedMs = performance.now() - startedAt
  await stop(server.child)
  return elapsedMs
}

async function compare(measure, workspace) {
  const [own, bare] = [[], []]
  for (let run = 0; run < RUNS; run++) {
    own.push(await timeToAnswer(() => startVigie(workspace)))
    bare.push(await timeToAnswer(startBareServer))
  }
  const ratio = median(own) / median(bare)
  return {
    measure,
    value: `${rounded(median(own))} ms, ${ratio.toFixed(1)}×`,
    baseline: `${rounded(median(bare))} ms`,
    target: '≤ 5×',
    isMet: ratio <= 5,
    ownMs: median(own),
  }
}

export async function start(times) {
  const { vigie, workspace } = await fleet(times)
  await stop(vigie.child)
  const empty = await compare('Start → first answer, empty', createWorkspace())
  const full = await compare('Start → first answer, 1,000 sessions', workspace)
  return [empty, { ...full, costs: [{ name: 'Start → first answer', amount: full.ownMs, unit: ' ms' }] }]
}
