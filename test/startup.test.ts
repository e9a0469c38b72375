import { once } from 'node:events'
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { join } from 'node:path'
import { execa } from 'execa'
import { describe, expect, onTestFinished, test } from 'vitest'
import { claudeAdapter } from '../src/agents/claude-code/index.ts'
import { makeRepo } from './support/git.ts'
import { send } from './support/http.ts'
import { inTerminal } from './support/pty.ts'
import { BUILT_CLI, createSandbox } from './support/sandbox.ts'
import { writeScript } from './support/scratch.ts'
import { startVigie } from './support/vigie.ts'

const WITH_AGENT = 'agents:\n  shell:\n    command: [/bin/sh]\n'
/** Root may write anywhere, unless it gives up that power. */
const BOUND_BY_MODES =
  process.getuid?.() === 0 ? ['/usr/bin/setpriv', '--bounding-set=-dac_override', '--inh-caps=-dac_override'] : []

/** A home with no server yet, on a machine that has only Node, git and tmux. */
function newMachine(config = `port: 0\n${WITH_AGENT}`) {
  const sandbox = createSandbox()
  const env = { ...sandbox.env, PATH: sandbox.bin } as Record<string, string>
  const command = [process.execPath, BUILT_CLI]
  const vigie = (...args: string[]) =>
    execa(command[0], [...command.slice(1), ...args], { env, extendEnv: false, cwd: sandbox.folder, reject: false })
  const configure = (source: string) => writeFileSync(join(sandbox.home, 'config.yaml'), source)
  configure(config)
  onTestFinished(async () => {
    await vigie('stop')
    chmodSync(sandbox.home, 0o700)
    await sandbox.remove()
  })
  const address = () => JSON.parse(readFileSync(join(sandbox.home, 'server.json'), 'utf8'))
  return { ...sandbox, env, command, vigie, configure, address }
}

type Machine = ReturnType<typeof newMachine>

/** Something that takes connections and never answers. */
async function occupyPort(port = 0) {
  const server = createServer((connection) => connection.on('error', () => undefined).resume())
  await once(server.listen(port, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return (server.address() as AddressInfo).port
}

function expectOneSentence(result: { exitCode?: number; stdout: string; stderr: string }, sentence: RegExp) {
  expect(result).toMatchObject({ exitCode: 1, stdout: '', stderr: expect.stringMatching(sentence) })
  expect(result.stderr).toMatch(/^[^\n]+[.?]$/)
}

async function problemsOf({ vigie }: Machine) {
  const { exitCode, stdout, stderr } = await vigie('doctor', '--json')
  const { ok, checks } = JSON.parse(stdout)
  expect({ exitCode, stderr }).toEqual({ exitCode: ok ? 0 : 1, stderr: '' })
  return checks.flatMap(({ status, detail }) => (status === 'problem' ? [detail] : []))
}

const obstacles: [string, (machine: Machine) => unknown, RegExp][] = [
  ['no tmux', ({ bin }) => rmSync(join(bin, 'tmux')), /needs tmux.*apt install tmux/],
  ['no git', ({ bin }) => rmSync(join(bin, 'git')), /needs git.*apt install git/],
  ['a misspelt setting', ({ configure }) => configure('maxRuning: 3\n'), /config.yaml, line 1.*mean "maxRunning"/],
  ['a bad value', ({ configure }) => configure('timings:\n  idleAfter: soon\n'), /line 2.*with its unit/],
  [
    'a busy port',
    async ({ configure }) => configure(`port: ${await occupyPort()}\n${WITH_AGENT}`),
    /Port \d+ is in use.*--port N/,
  ],
  [
    'its port taken since a crash',
    async ({ home }) => {
      const port = await occupyPort()
      writeFileSync(join(home, 'port'), `${port}\n`)
      writeFileSync(join(home, 'server.json'), JSON.stringify({ url: `http://127.0.0.1:${port}`, token: 'old' }))
    },
    /Port \d+, where this home’s agents report, is in use; free it/,
  ],
  [
    'a home that cannot be written',
    ({ home, command }) => {
      chmodSync(home, 0o500)
      command.unshift(...BOUND_BY_MODES)
    },
    /Cannot use .*permission denied.*VIGIE_HOME/,
  ],
  [
    'a file in place of the home',
    ({ env, home }) => Object.assign(env, { VIGIE_HOME: join(home, 'config.yaml') }),
    /Cannot use .*config.yaml.*VIGIE_HOME/,
  ],
]

describe('what stops a start is told in one sentence, with its remedy', () => {
  test.each(obstacles)('%s', async (_, arrange, sentence) => {
    const machine = newMachine()
    await arrange(machine)
    const [served, opened] = [await machine.vigie('serve'), await machine.vigie()]
    expectOneSentence(served, sentence)
    expectOneSentence(opened, sentence)
    expect(await problemsOf(machine)).toEqual([served.stderr])
  })

  test('a damaged database, which is left as it is', async () => {
    const { vigie, home } = newMachine()
    const damaged = 'not a database '.repeat(100)
    writeFileSync(join(home, 'vigie.db'), damaged)
    expectOneSentence(await vigie('serve'), /Cannot use .*not a database.*mend it/)
    expect(readFileSync(join(home, 'vigie.db'), 'utf8')).toBe(damaged)
  })

  test('a second server on the same home, which leaves the first alone', async () => {
    const vigie = await startVigie()
    expectOneSentence(await vigie.cli('serve', '--port', '0'), /Another Vigie is already serving.*vigie stop/)
    expect(JSON.parse((await vigie.cli('--json')).stdout).url).toBe(vigie.url)
  })

  test('a missing agent, which stops a launch but not the server', async () => {
    const machine = newMachine('port: 0\n')
    expect(await problemsOf(machine)).toEqual([expect.stringMatching(/No agent is installed; install/)])
    expect(await machine.vigie()).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/claude was not found/) })
    await machine.vigie('repo', 'add', makeRepo(machine.folder))
    expectOneSentence(await machine.vigie('run', 'Hello'), /claude was not found.*install it, or set/)
    expect((await machine.vigie('tasks')).stdout).toContain('No task')
  })
})

describe('doctor', () => {
  test('finds nothing wrong with the pinned CLIs, and lists the repositories', async () => {
    const vigie = await startVigie()
    const { exitCode, stdout } = await vigie.cli('doctor')
    expect(exitCode).toBe(0)
    expect(stdout).toMatch(new RegExp(`✓ claude +${claudeAdapter.testedVersion}`))
    expect(stdout).toContain(vigie.url)
    expect(stdout).toMatch(/✓ repo app +tasks start from main/)
    expect(stdout).not.toMatch(/^[!✗]/m)
  })

  test.each([
    ['claude', '99.0.0 (Claude Code)', /! claude +99.0.0 is newer than the [\d.]+ that Vigie was tested with/],
    ['claude', '1.0.0 (Claude Code)', /! claude +1.0.0 is older/],
  ])('warns when %s says %s', async (agent, version, warning) => {
    const { vigie, bin } = newMachine()
    writeScript(join(bin, agent), `echo '${version}'`)
    expect(await vigie('doctor')).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(warning) })
  })

  test('changes nothing', async () => {
    const { vigie, env, folder } = newMachine()
    env.VIGIE_HOME = join(folder, 'not', 'yet')
    expect((await vigie('doctor')).stdout).toContain(`✓ home      ${env.VIGIE_HOME}`)
    expect(existsSync(join(folder, 'not'))).toBe(false)
  })
})

describe('`vigie` and `vigie stop`', () => {
  test('start one server in the background, on a port that the home keeps, and stop it', async () => {
    const { vigie, home, address } = newMachine()
    expectOneSentence(await vigie('tasks'), /not running; start it with `vigie`/)
    const [first, rival] = await Promise.all([vigie(), vigie()])
    const { url, token } = address()
    expect([first.stdout, rival.stdout]).toEqual(Array(2).fill(`Vigie is ready: ${url}/?token=${token}`))
    for (const secret of ['server.json', 'vigie.db', 'vigie.log'])
      expect(statSync(join(home, secret)).mode & 0o777).toBe(0o600)

    expect((await vigie('stop')).stdout).toContain('has stopped')
    await expect(send(url, 'GET /api/health')).rejects.toThrow('ECONNREFUSED')
    expect(readdirSync(home)).not.toContain('server.json')
    expect(JSON.parse((await vigie('stop', '--json')).stdout)).toEqual({ stopped: false })

    expect(JSON.parse((await vigie('--json')).stdout)).toEqual({ url, link: `${url}/?token=${token}` })
  })

  test('keep the port through a crash, and leave the agents running', async () => {
    const vigie = await startVigie()
    const { url } = vigie
    const { id } = await vigie.launch({ prompt: 'echo still here' })
    await expect.poll(() => vigie.screen(id)).toContain('still here')
    await vigie.kill()
    await vigie.start()
    expect(vigie.url).toBe(url)
    await vigie.cli('stop')
    expect(await vigie.screen(id)).toContain('still here')
  })

  test('offer the current repository to a person at a terminal', async () => {
    const { vigie, folder, command, env } = newMachine()
    const repo = makeRepo(folder, { name: 'shop' })
    const terminal = inTerminal([...command, '--no-open'], { env, cwd: repo })
    await terminal.shows(`Add the repository ${repo}?`)
    terminal.type('\r')
    expect(await terminal.exited).toBe(0)
    expect(terminal.output()).toMatch(/Added shop.*Vigie is ready/s)
    expect(JSON.parse((await vigie('repo', 'list', '--json')).stdout).items).toMatchObject([{ name: 'shop' }])
  })

  test('`vigie serve` keeps the token out of its output, and ends cleanly on SIGTERM', async () => {
    const { vigie, address, home } = newMachine()
    const server = vigie('serve')
    await once(server.stdout, 'data')
    const { url, token } = address()
    server.kill('SIGTERM')
    const { exitCode, stdout, stderr } = await server
    expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' })
    expect(stdout).toContain(url)
    expect(stdout).not.toContain(token)
    expect(readdirSync(home)).not.toContain('server.json')
  })
})
