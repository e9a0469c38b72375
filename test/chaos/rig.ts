import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { onTestFinished } from 'vitest'
import { stringify } from 'yaml'
import { ApiError, type Call, createClient } from '../../src/client/client.ts'
import { nodeTransport } from '../../src/client/node-transport.ts'
import { callTmux } from '../../src/host/tmux/client.ts'
import { listPanes } from '../../src/host/tmux/panes.ts'
import { stopAllSessions } from '../../src/host/tmux/sessions.ts'
import { makeRepo } from '../support/git.ts'
import { BUILT_CLI, createSandbox, PROJECT } from '../support/sandbox.ts'
import { contentOf } from '../support/shell-tasks.ts'
import { createLedger } from './ledger.ts'

const LOOK_EVERY_MS = 100
const PATIENCE_MS = 120_000

/** A home that only some processes can see. */
export interface Mount {
  /** Runs a command among those. */
  enter: string[]
  /** Where the others find their files. */
  root: string
  release(): void
}

interface Setup {
  timings?: Record<string, string>
  /** For the server and its agents. */
  env?: Record<string, string>
  mount?(home: string): Promise<Mount>
}

/** The built server with the repositories `app` and `shared`, and a ledger. Unlike `startVigie`, it expects trouble. */
export async function startRig(setup: Setup = {}) {
  const sandbox = createSandbox()
  const { folder } = sandbox
  const mount = await setup.mount?.(sandbox.home)
  const reach = (path: string) => (mount?.root ?? '') + path
  const home = reach(sandbox.home)
  const socket = reach(sandbox.tmux.socket)
  const agent = { command: ['bash', join(PROJECT, 'test/chaos/agent.sh'), folder], env: setup.env }
  const config = { defaultAgent: 'puppet', agents: { puppet: agent }, maxRunning: 1000, waves: { endOfDay: 'off' } }
  writeFileSync(join(home, 'config.yaml'), stringify({ ...config, timings: setup.timings }))
  // A launch stays in its setup for as long as this file exists.
  const held = `while [ -e ${folder}/hold ]; do echo held > ${folder}/hold.seen; sleep 0.1; done`
  const repos = {
    app: makeRepo(folder, {
      name: 'app',
      files: { '.vigie.yaml': stringify({ setup: held, verify: 'git diff --check' }) },
    }),
    shared: makeRepo(folder, { name: 'shared', files: { '.vigie.yaml': 'checkout: shared\ncheck: "true"\n' } }),
  }
  const address = { url: '', token: '' }
  let server: ChildProcess | undefined
  let isOver = false

  const rig = {
    folder,
    home,
    reach,
    panes: async () => (await listPanes(socket)).map(({ pane }) => pane),
    tmuxPid: async () => Number(await callTmux(socket, [['display-message', '-p', '#{pid}']])),
    repos,
    address,
    ledger: createLedger(),
    isUp: false,
    /** Whatever is awaited must come soon after this. */
    lastBlowAt: performance.now(),
    pid: () => server?.pid as number,
    call: ((route, input) => createClient({ ...address, transport: nodeTransport })(route, input)) as Call,

    /** Resolves once the server is ready, or has been killed. */
    async start() {
      const [program, ...args] = [...(mount?.enter ?? []), process.execPath, BUILT_CLI, 'serve', '--port', '0']
      const started = spawn(program, args, { env: { ...sandbox.env, ...setup.env }, cwd: folder })
      server = started
      let complaint = ''
      started.stderr.on('data', (chunk) => (complaint += chunk))
      await Promise.race([once(started.stdout, 'data'), once(started, 'close')])
      if (started.killed) return
      if (started.exitCode !== null) throw new Error(`The server did not start: ${complaint}`)
      Object.assign(address, JSON.parse(readFileSync(join(home, 'server.json'), 'utf8')))
      rig.isUp = true
    },

    async kill() {
      Object.assign(rig, { isUp: false, lastBlowAt: performance.now() })
      if (!server?.kill('SIGKILL')) throw new Error('The server had died by itself')
      await once(server, 'exit')
    },

    /** Looks until it finds something, through any number of deaths of the server. */
    async until<Found>(what: string, look: () => Found | Promise<Found>, everyMs = LOOK_EVERY_MS) {
      for (const since = performance.now(); !isOver; await setTimeout(everyMs)) {
        try {
          const found = await look()
          if (found) return found
        } catch (error) {
          if (!(error instanceof ApiError && error.code === 'unreachable')) throw error
        }
        if (performance.now() > Math.max(since, rig.lastBlowAt) + PATIENCE_MS) break
      }
      const tasks = isOver ? [] : (await rig.call('GET /api/tasks')).items.filter(({ title }) => what.includes(title))
      const states = await Promise.all(tasks.map(({ id }) => rig.call('GET /api/tasks/{id}', { id })))
      throw new Error(`Waited in vain for ${what}\n${JSON.stringify(states)}`)
    },

    loggedErrors: () =>
      (contentOf(join(home, 'vigie.log')) ?? '').split('\n').filter((line) => line.startsWith('{"level":50')),
  }

  onTestFinished(async ({ task }) => {
    isOver = true
    if (task.result?.state === 'fail') console.error(rig.loggedErrors().slice(-5).join('\n'))
    if (server?.kill('SIGKILL')) await once(server, 'exit')
    await stopAllSessions({ socket, exitSignal: '', scripts: join(home, 'tmux/launch') })
    mount?.release()
    await sandbox.remove()
  })
  await rig.start()
  for (const path of Object.values(repos)) await rig.call('POST /api/repos', { path })
  return rig
}

export type Rig = Awaited<ReturnType<typeof startRig>>
