import { existsSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { root } from '../../scripts/lib/project.mjs'
import { cpuMs, rounded } from '../lib/figures.mjs'
import { atEnd, scratchFolder, stop } from '../lib/scratch.mjs'
import { call as callOnce, createRepo, createWorkspace, startVigie } from '../lib/servers.mjs'
import { until } from '../lib/until.mjs'

const [TASKS, PRS] = [20, 1000]
/** The default of `timings.prsEvery`. */
const ROUND_MS = 60_000
const ROUNDS = 2
/** A call after this much silence begins a round. */
const SILENCE_MS = 10_000
const MOST_CALLS = 25

/** The double's git calls block this process, so a kept connection can be closed under a request. */
function call(...request) {
  return callOnce(...request).catch((error) => (error.code === 'ECONNRESET' ? call(...request) : Promise.reject(error)))
}

/** The tests' GitHub, on loopback. */
async function startDouble() {
  const { build } = await import('esbuild')
  const folder = scratchFolder()
  const outfile = join(folder, 'double.mjs')
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'))
  const entryPoints = [join(root, 'test/support/github/index.ts')]
  await build({ entryPoints, outfile, bundle: true, packages: 'external', platform: 'node', format: 'esm' })
  const github = await (await import(pathToFileURL(outfile).href)).startGitHub(folder)
  atEnd(github.close)
  return github
}

/** Its agent is a stand-in that hands its token over, with which the PRs are named in milestones. */
async function launchWithPrs(vigie, folder, repo, prs) {
  const { id } = await call(vigie, '/api/tasks', { repo, agent: 'waiter', prompt: 'Follow PRs' })
  const file = join(folder, `token-${id}`)
  const token = await until('an agent', () => existsSync(file) && readFileSync(file, 'utf8').trim())
  const agent = { url: vigie.url, token }
  await Promise.all(prs.map(({ url }) => call(agent, '/api/report/milestone', { text: 'Opened', pr: url })))
  await until('the PRs to be linked', async () => (await call(vigie, `/api/tasks/${id}`)).prs.length === prs.length)
  return id
}

/** A larger size has more repositories, not larger ones: the double lists a repository's branches at each call. */
async function followPrs(github, times) {
  const { folder, home, env } = createWorkspace((folder) => ({
    github: github.settings,
    maxRunning: TASKS * times,
    agents: { waiter: { command: ['sh', '-c', `echo "$VIGIE_TOKEN" > ${folder}/token-$VIGIE_TASK; exec cat`] } },
  }))
  const vigie = await startVigie({ home, env: { ...env, ...github.env, GIT_ALLOW_PROTOCOL: 'file' } })
  const ids = []
  for (const repo of Array.from({ length: times }, (_, index) => `app${index}`)) {
    const path = createRepo({ folder, env }, repo)
    github.host(path, `acme/${repo}`)
    const seeded = github.seedPrs(`acme/${repo}`, PRS)
    await call(vigie, '/api/repos', { path })
    const shares = Array.from({ length: TASKS }, (_, task) => seeded.filter((_, index) => index % TASKS === task))
    ids.push(...(await Promise.all(shares.map((share) => launchWithPrs(vigie, folder, repo, share)))))
  }
  return { vigie, ids }
}

export async function prs(times) {
  const github = await startDouble()
  const { vigie, ids } = await followPrs(github, times)
  const prsOf = async (id) => (await call(vigie, `/api/tasks/${id}`)).prs
  const { calls } = github
  const afterSetUp = calls.length
  const beginsRound = ({ at }, index) => index >= afterSetUp && at - calls[index - 1].at > SILENCE_MS
  const first = await until('a round', () => calls.find(beginsRound))
  const cpuBefore = cpuMs(vigie.child.pid)
  // Each edge of the window lies in the silence before a round.
  const endAt = first.at + ROUNDS * ROUND_MS - SILENCE_MS / 2

  await setTimeout(first.at + ROUND_MS - SILENCE_MS / 2 - Date.now())
  github.setDraft('acme/app0', PRS)
  const changedAt = Date.now()
  await setTimeout(endAt - Date.now())
  const cpuEachRoundMs = (cpuMs(vigie.child.pid) - cpuBefore) / ROUNDS
  const perMinute = calls.filter(({ at }) => at >= first.at && at < endAt).length / ROUNDS

  const all = (await Promise.all(ids.map(prsOf))).flat()
  const fresh = all.filter(({ checkedAt, stale }) => !stale && Date.parse(checkedAt) >= changedAt).length
  const drafts = all.filter(({ state }) => state === 'draft').map(({ number }) => number)
  if (drafts.join() !== String(PRS)) throw new Error('The change to one PR was not seen within a round.')
  if (fresh !== PRS * times) throw new Error(`Only ${fresh} PRs were read within a round.`)
  await stop(vigie.child)
  return [
    {
      measure: '1,000 open PRs kept fresh',
      value: `${rounded(perMinute)} calls a minute, ${rounded(cpuEachRoundMs)} ms of CPU a round`,
      baseline: `${rounded(PRS)} calls, at one a PR`,
      target: `≤ ${MOST_CALLS} calls`,
      isMet: perMinute <= MOST_CALLS,
      costs: [
        { name: 'Calls to GitHub', amount: perMinute, unit: ' a minute' },
        { name: 'CPU for a round of PRs', amount: cpuEachRoundMs, unit: ' ms' },
      ],
    },
  ]
}
