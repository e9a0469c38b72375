import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { stringify } from 'yaml'
import type { Call } from '../../client/client.ts'
import { git } from '../../host/git.ts'
import { requireHostPrograms } from '../../host/programs.ts'
import { shellQuote } from '../../host/shell.ts'
import { type RunningServer, startServer } from '../../server/server.ts'
import { openInBrowser } from '../browser.ts'
import { clientFor, linkTo } from '../connection.ts'
import { demoAgent, pageFolder, programs } from '../installation.ts'
import { asJson, type JsonOption, print, styled, UsageError } from '../output.ts'
import { untilAskedToStop, untilSignalled } from '../serve.ts'
import { DEMO_GOAL, DEMO_GOAL_NOTE, DEMO_GOAL_TASKS } from './goal.ts'
import { MORE_DEMO_TASKS } from './more-tasks.ts'
import { DEMO_FILES, DEMO_TASKS, type DemoTask } from './tasks.ts'

const AGENT = 'scripted-demo'
const LOOK_MS = 100
const LOOKS = 600

async function makeRepository(path: string): Promise<void> {
  await mkdir(path)
  for (const [name, content] of Object.entries(DEMO_FILES)) await writeFile(join(path, name), content)
  await git(path, ['init', '--quiet', '--initial-branch=main'])
  const config = {
    'user.name': 'Scripted demo',
    'user.email': 'demo@example.invalid',
    'commit.gpgSign': 'false',
    'core.hooksPath': '/dev/null',
  }
  for (const [key, value] of Object.entries(config)) await git(path, ['config', key, value])
  await git(path, ['add', '--all', '--force'])
  await git(path, ['commit', '--quiet', '--message', 'Open the shop'])
}

async function mergeWhenAsked(call: Call, id: string): Promise<void> {
  for (let looks = 0; looks < LOOKS; looks++) {
    const [ask] = (await call('GET /api/tasks/{id}', { id })).asks
    if (ask?.kind === 'merge')
      return void (await call('POST /api/asks/{id}/answer', { id: ask.id, version: ask.version, answer: 'merge' }))
    if (ask) throw new UsageError('demo_failed', `The demo could not run: ${ask.title}`)
    await setTimeout(LOOK_MS)
  }
  throw new UsageError('demo_failed', 'The demo’s first task did not finish; `vigie doctor` may say why.')
}

/** Those outside the goal, for a tour of `count` tasks in all. */
function tourOf(count: number | undefined): DemoTask[] {
  const fewest = DEMO_TASKS.length + DEMO_GOAL_TASKS.length
  const more = (count ?? fewest) - fewest
  if (more < 0 || more > MORE_DEMO_TASKS.length)
    throw new UsageError('demo_size', `Give --tasks a number from ${fewest} to ${fewest + MORE_DEMO_TASKS.length}.`)
  return [...DEMO_TASKS, ...MORE_DEMO_TASKS.slice(0, more)]
}

function fiveInTheEvening(daysLater: number): string {
  const today = new Date()
  return new Date(today.getFullYear(), today.getMonth(), today.getDate() + daysLater, 17).toISOString()
}

async function launchTasks(call: Call, path: string, tasks: DemoTask[]): Promise<void> {
  const { name: repo } = await call('POST /api/repos', { path })
  const ids = new Map<string, string>()
  for (const { title, after, merged, amendment, dueInDays } of tasks) {
    const dependsOn = [ids.get(after ?? '') ?? []].flat()
    const dueAt = dueInDays === undefined ? undefined : fiveInTheEvening(dueInDays)
    const { id } = await call('POST /api/tasks', { repo, prompt: title, agent: AGENT, dependsOn, dueAt })
    ids.set(title, id)
    if (amendment) await call('POST /api/tasks/{id}/amendments', { id, text: amendment })
    if (merged) await mergeWhenAsked(call, id)
  }
  await launchGoal(call, repo)
}

/** With no model there is no manager, so the tour splits the goal itself. The server does the rest. */
async function launchGoal(call: Call, repo: string): Promise<void> {
  const { id: goal } = await call('POST /api/goals', { ...DEMO_GOAL, repo, agent: AGENT })
  const ids = new Map<string, string>()
  for (const { title, needs } of DEMO_GOAL_TASKS) {
    const dependsOn = needs.flatMap((needed) => ids.get(needed) ?? [])
    ids.set(title, (await call('POST /api/tasks', { goal, prompt: title, dependsOn })).id)
  }
  await call('POST /api/goals/{id}/log', { id: goal, text: DEMO_GOAL_NOTE })
}

type DemoOptions = JsonOption & { port: number; open: boolean; tasks?: number }

async function makeHome(home: string): Promise<void> {
  await mkdir(home)
  // The tour must not offer the person's own sessions, and shows Idle sooner than the three minutes of real use.
  const timings = { idleAfter: '15s', adoptWithin: '0s' }
  const settings = { defaultAgent: AGENT, maxRunning: 32, agents: { [AGENT]: { command: demoAgent } }, timings }
  await writeFile(join(home, 'config.yaml'), stringify(settings))
}

async function announce(server: RunningServer, options: DemoOptions): Promise<void> {
  const { url, token, app } = server
  const link = linkTo(server)
  if (options.json) return print(asJson({ url, token, link, home: app.home }))
  print(
    `The demo is ready: ${styled('bold', link)}`,
    '',
    'Its agent is a script, with no model; the server, tmux and git are real.',
    'So there is no manager either: the tour split its goal into tasks by itself.',
    `To try the CLI on it: VIGIE_HOME=${shellQuote(app.home)} vigie inbox`,
    'Ctrl+C ends it and removes everything.',
  )
  if (options.open) await openInBrowser(link)
}

/** The real server, tmux and git, in a folder that is removed afterwards. */
export async function runDemo(options: DemoOptions): Promise<void> {
  const tasks = tourOf(options.tasks)
  await requireHostPrograms()
  const signalled = untilSignalled()
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'vigie-demo-')))
  const [home, repository] = [join(folder, 'home'), join(folder, 'shop')]
  try {
    await makeHome(home)
    await makeRepository(repository)
    const server = await startServer({ home, env: process.env, port: options.port, programs, pageFolder })
    try {
      const stopped = untilAskedToStop(server, signalled)
      const isReady = await Promise.race([stopped, launchTasks(clientFor(server), repository, tasks).then(() => true)])
      if (isReady) await announce(server, options)
      await stopped
    } finally {
      await server.close()
      await server.app.tmux.stopServer()
    }
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 })
  }
  process.exit()
}
