import { setTimeout } from 'node:timers/promises'
import { startPostgres } from '../../scripts/lib/postgres.mjs'
import { cpuMs, median, residentMib, rounded, spread } from '../lib/figures.mjs'
import { atEnd, stop } from '../lib/scratch.mjs'
import { call, createRepo, createWorkspace, onEvents, startVigie } from '../lib/servers.mjs'

const NODES = 3
const WRITERS = 24
const WRITE_FOR_MS = 5000
const IDLE_MS = 10_000
const RUNS = 100

const write = (server) => call(server, '/api/feedback', { text: 'A write' })

async function writesASecond(servers) {
  const endAt = performance.now() + WRITE_FOR_MS
  let count = 0
  async function keepWriting(_, index) {
    for (; performance.now() < endAt; count++) await write(servers[index % servers.length])
  }
  await Promise.all(Array.from({ length: WRITERS }, keepWriting))
  return (1000 * count) / WRITE_FOR_MS
}

async function writeToEventMs(writer, listener) {
  let heard = () => undefined
  const stopListening = await onEvents(listener, (event) => 'taskId' in event && heard(performance.now()))
  const timesMs = []
  for (let run = 0; run < RUNS; run++) {
    await setTimeout(20)
    const [startedAt, event] = [
      performance.now(),
      new Promise((resolve) => {
        heard = resolve
      }),
    ]
    await write(writer)
    timesMs.push((await event) - startedAt)
  }
  stopListening()
  return timesMs
}

async function launchMs(server, workspace) {
  await call(server, '/api/repos', { path: createRepo(workspace) })
  const timesMs = []
  for (let run = 0; run < 7; run++) {
    const startedAt = performance.now()
    const { id } = await call(server, '/api/tasks', { repo: 'repo', agent: 'waiter', prompt: 'Wait' })
    while ((await call(server, `/api/tasks/${id}`)).session !== 'running') await setTimeout(10)
    timesMs.push(performance.now() - startedAt)
  }
  return rounded(median(timesMs))
}

async function measure(count, settings) {
  const workspaces = Array.from({ length: count }, () =>
    createWorkspace(() => ({ ...settings, agents: { waiter: { command: ['cat'] } } })),
  )
  const servers = []
  for (const workspace of workspaces) servers.push(await startVigie(workspace))
  const { pid } = servers[0].child
  const [launch, eventsMs] = [
    await launchMs(servers[0], workspaces[0]),
    await writeToEventMs(servers[0], servers.at(-1)),
  ]
  const cpuBefore = cpuMs(pid)
  await setTimeout(IDLE_MS)
  const idle = `${rounded((100 * (cpuMs(pid) - cpuBefore)) / IDLE_MS)}% of a core, ${rounded(residentMib(pid))} MiB`
  const figures = {
    launch: `${launch} ms`,
    event: spread(eventsMs),
    idle,
    writes: rounded(await writesASecond(servers)),
  }
  await Promise.all(servers.map(({ child }) => stop(child)))
  return figures
}

export async function nodes() {
  const postgres = await startPostgres({ durable: true })
  atEnd(postgres.stop)
  const [shared, alone] = [await measure(NODES, { database: await postgres.createDatabase() }), await measure(1, {})]
  const names = {
    writes: 'writes a second',
    event: 'write on one → event from another, p50 / p95 / p99',
    launch: 'launch → running',
    idle: 'idle cost of one',
  }
  return Object.entries(names).map(([key, name]) => ({
    measure: `${NODES} nodes: ${name}`,
    value: shared[key],
    baseline: alone[key],
  }))
}
