import { existsSync } from 'node:fs'
import { median, rounded } from '../lib/figures.mjs'
import { addHistory } from '../lib/history.mjs'
import { stop } from '../lib/scratch.mjs'
import { call, createRepo, createWorkspace, startVigie } from '../lib/servers.mjs'
import { until } from '../lib/until.mjs'

const [FEW_TASKS, MANY_TASKS] = [100, 10_000]
const ENTRIES_A_TASK = 100
const WAITING = 10
const PAGE = 50
const [WARM_UPS, RUNS] = [100, 300]
const READS = [
  { name: 'The inbox', path: () => '/api/inbox', length: WAITING },
  { name: 'The first page of tasks', path: () => `/api/tasks?limit=${PAGE}` },
  { name: 'A page from the middle', path: ({ tasks }) => `/api/tasks?limit=${PAGE}&after=${tasks * 0.6}` },
]

/** Returns the task's question. */
async function launchAsking(vigie) {
  const { id } = await call(vigie, '/api/tasks', { repo: 'repo', agent: 'asker', prompt: 'Choose a database' })
  return until('a question', async () => (await call(vigie, `/api/tasks/${id}`)).asks[0])
}

async function endTask(vigie, { id, version, taskId }, how) {
  const { worktree } = await call(vigie, `/api/tasks/${taskId}`)
  await call(vigie, `/api/asks/${id}/close`, { version })
  await call(vigie, `/api/tasks/${taskId}/${how}`, {})
  if (how === 'abandon') await call(vigie, `/api/tasks/${taskId}/stop`, {})
  await until('a clean-up', () => !existsSync(worktree))
  return taskId
}

/** Some real tasks wait for an answer. All the others have ended. */
async function serverWith(size) {
  const workspace = createWorkspace(() => ({
    maxRunning: WAITING + 2,
    timings: { cleanUpAfter: '1s' },
    agents: { asker: { command: ['sh', '-c', 'vigie report ask "Which one?" --choice A --choice B; exec cat'] } },
  }))
  const first = await startVigie(workspace)
  await call(first, '/api/repos', { path: createRepo(workspace) })
  const asks = await Promise.all(Array.from({ length: WAITING + 2 }, () => launchAsking(first)))
  const ended = [await endTask(first, asks[0], 'accept'), await endTask(first, asks[1], 'abandon')]
  await stop(first.child)
  addHistory(workspace.home, ended, size)
  return { ...(await startVigie(workspace)), size }
}

async function compare(servers, { name, path, length = PAGE }) {
  const timesMs = servers.map(() => [])
  for (let run = -WARM_UPS; run < RUNS; run++) {
    for (const [index, server] of servers.entries()) {
      const startedAt = performance.now()
      const { lines, items = lines } = await call(server, path(server.size))
      if (run >= 0) timesMs[index].push(performance.now() - startedAt)
      if (items.length !== length) throw new Error(`${name} has ${items.length} lines.`)
    }
  }
  const [small, large] = timesMs.map(median)
  return {
    measure: `${name}, at 10,000 tasks and a million journal entries`,
    value: `${rounded(large)} ms, ${(large / small).toFixed(1)}×`,
    baseline: `${rounded(small)} ms at 100 tasks`,
    target: '≤ 2×',
    isMet: large <= 2 * small,
    costs: [{ name: `${name}, against 100 tasks`, amount: large / small, unit: '×', mostGrowth: 2 }],
  }
}

export async function scale(times) {
  const [servers, rows] = [[], []]
  for (const tasks of [FEW_TASKS, MANY_TASKS * times])
    servers.push(await serverWith({ tasks, entries: tasks * ENTRIES_A_TASK }))
  for (const read of READS) rows.push(await compare(servers, read))
  for (const { child } of servers) await stop(child)
  return rows
}
