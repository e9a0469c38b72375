import { type ChildProcess, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, onTestFailed, onTestFinished } from 'vitest'
import { stringify } from 'yaml'
import type { Api, AskView, TaskDetailView } from '../../src/app/api.ts'
import type { Call } from '../../src/client/client.ts'
import { claudeUnderTest, codexUnderTest } from './agent-clis.ts'
import { checkedClient } from './declared.ts'
import { cloneRepo, makeRepo } from './git.ts'
import { asOrdinaryUser } from './ordinary-user.ts'
import { BUILT_CLI, createSandbox } from './sandbox.ts'
import { startScriptedModel } from './scripted-model/index.ts'

interface Setup {
  /** Merged into config.yaml. */
  config?: Record<string, unknown>
  repo?: Parameters<typeof makeRepo>[1]
  /** Its repository is a clone of this one. */
  cloneOf?: string
  env?: Record<string, string>
  /** Leave the repository untrusted by the agent CLIs. */
  untrusted?: boolean
  /** The `vigie` to run, if not this checkout's. */
  program?: string[]
  /** Where to make the sandbox, if not in the system's temporary folder. */
  parent?: string
  /** As root, run the server and its agents as an ordinary user. */
  ordinaryUser?: boolean
}

/** The command agent `shell` runs its prompt as a script, then stays, and appends each line it is sent to `heard`. */
function shellAgent(folder: string) {
  const listen = `while printf '> ' && IFS= read -r line; do printf '%s\\n' "$line" >> "${folder}/heard-$VIGIE_TASK"; done`
  const keepPrompt = `printf '%s' "$VIGIE_PROMPT" > "${folder}/prompt-$VIGIE_TASK"`
  return { command: ['bash', '-c', `${keepPrompt}\n[ -n "$VIGIE_RESUMED" ] || eval "$VIGIE_PROMPT"\n${listen}`] }
}

/** The built server in a sandbox, with one repository, `app`, and the agents `claude`, `codex` and `shell`. */
export async function startVigie(setup: Setup = {}) {
  const sandbox = createSandbox(setup.parent)
  const { folder, home, userHome } = sandbox
  const env = { ...sandbox.env, ...setup.env }
  const model = await startScriptedModel()
  const repo = setup.cloneOf
    ? cloneRepo(setup.cloneOf, join(folder, 'app'))
    : makeRepo(folder, { name: 'app', ...setup.repo })
  const cliSetup = { home: userHome, model, trusted: setup.untrusted ? [] : [repo] }
  const agents = { claude: claudeUnderTest(cliSetup), codex: codexUnderTest(cliSetup), shell: shellAgent(folder) }
  const config = { defaultAgent: 'shell', ...setup.config, agents: { ...agents, ...(setup.config?.agents as object) } }
  const ordinary = setup.ordinaryUser ? asOrdinaryUser(sandbox, agents.claude) : null
  const [program, ...programArgs] = setup.program ?? ordinary?.program ?? [process.execPath, BUILT_CLI]
  writeFileSync(join(home, 'config.yaml'), stringify(config))
  let server: ChildProcess | null = null
  let evidence = ''

  const vigie = {
    ...sandbox,
    env,
    model,
    agents,
    repo,
    url: '',
    token: '',
    call: ((route, input) => checkedClient(vigie)(route, input)) as Call,

    async start() {
      const started = spawn(program, [...programArgs, 'serve', '--port', '0'], { env, cwd: folder, ...ordinary?.ids })
      server = started
      let complaint = ''
      started.stderr.on('data', (chunk) => (complaint += chunk))
      await Promise.race([
        once(started.stdout, 'data'),
        once(started, 'close').then(() => Promise.reject(new Error(complaint))),
      ])
      Object.assign(vigie, JSON.parse(readFileSync(join(home, 'server.json'), 'utf8')))
    },

    async kill(signal: NodeJS.Signals = 'SIGKILL') {
      if (!server || server.exitCode !== null || server.signalCode !== null) return
      server.kill(signal)
      await once(server, 'exit')
    },

    pid: () => server?.pid,

    cli: (...args: string[]) =>
      execa(program, [...programArgs, ...args], { env, extendEnv: false, cwd: folder, reject: false }),

    launch: (input: Partial<Api['POST /api/tasks']['input']> & { prompt: string }) =>
      vigie.call('POST /api/tasks', { repo: setup.repo?.name ?? 'app', ...input }),

    task: (id: string) => vigie.call('GET /api/tasks/{id}', { id }),

    /** Waits until the task matches, and returns it. */
    async until(id: string, expected: object): Promise<TaskDetailView> {
      let task!: TaskDetailView
      await expect.poll(async () => (task = await vigie.task(id))).toMatchObject(expected)
      return task
    },

    /** Waits until the task's one open ask is of this kind, and returns it. */
    ask: async (id: string, kind: AskView['kind']) => (await vigie.until(id, { asks: [{ kind }] })).asks[0],

    answer: ({ id, version }: AskView, answer: string) =>
      vigie.call('POST /api/asks/{id}/answer', { id, version, answer }),

    tell: (id: string, text: string) => vigie.call('POST /api/tasks/{id}/messages', { id, text }),

    journal: async (id: string) =>
      (await vigie.call('GET /api/tasks/{id}/journal', { id, limit: 1000 })).items.reverse(),

    /** The lines that a `shell` agent has been sent. */
    heard: (id: string) =>
      existsSync(join(folder, `heard-${id}`)) ? readFileSync(join(folder, `heard-${id}`), 'utf8') : '',

    tmuxRun: (...args: string[]) =>
      execFileSync('tmux', ['-u', '-S', sandbox.tmux.socket, ...args], { env, encoding: 'utf8' }),

    screen: (id: string) => sandbox.tmux.screen(`vigie-${id}`).catch(() => ''),

    /** Presses keys, by their tmux names, as a person at the terminal. */
    keys: (id: string, ...keys: string[]) => void vigie.tmuxRun('send-keys', '-t', `=vigie-${id}:`, ...keys),

    /** Types a draft and waits for it to show. */
    async draft(id: string, words: string) {
      const count = async () => (await vigie.screen(id)).split(words.slice(-20)).length
      const before = await count()
      vigie.keys(id, '-l', '--', words)
      await expect.poll(count).toBeGreaterThan(before)
    },

    async type(id: string, words: string) {
      await vigie.draft(id, words)
      vigie.keys(id, 'Enter')
    },
  }

  onTestFailed(() => console.error(evidence))
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail') {
      const screens = await Promise.all((await sandbox.tmux.panes()).map(({ name }) => sandbox.tmux.screen(name)))
      const log = existsSync(join(home, 'vigie.log')) ? readFileSync(join(home, 'vigie.log'), 'utf8').slice(-4000) : ''
      evidence = [...screens.map((screen) => screen.replace(/\n{3,}/g, '\n\n')), log].join('\n======\n')
    }
    await vigie.kill()
    await sandbox.remove()
    await model.close()
  })
  await vigie.start()
  await vigie.call('POST /api/repos', { path: repo })
  return vigie
}

export type Vigie = Awaited<ReturnType<typeof startVigie>>
