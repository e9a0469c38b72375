import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { execa } from 'execa'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { WebSocket } from 'ws'
import { cloneRepo, git, setIdentity, writeFiles } from './support/git.ts'
import { send } from './support/http.ts'
import { inTerminal } from './support/pty.ts'
import { PROJECT } from './support/sandbox.ts'
import { startVigie } from './support/vigie.ts'

const INSTALL = { timeout: 400_000 }
/** What npm needs to reach its registry. Nothing else of the machine's is passed on, and only npm gets these. */
const FOR_NPM =
  /^(PATH|HOME|TMPDIR|NODE_EXTRA_CA_CERTS|(https?|no)_proxy|npm_config_(registry|cache|userconfig|cafile))$/i
const npmEnv = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => FOR_NPM.test(name))),
  // Without the checkout's own tools, which `npm test` puts in front.
  PATH: (process.env.PATH ?? '').replace(/[^:]*node_modules\/\.bin:/g, ''),
  npm_config_prefer_offline: 'true',
}

let folder: string
let origin: string

const npm = (cwd: string, ...args: string[]) => execa('npm', args, { cwd, env: npmEnv, extendEnv: false })

beforeAll(() => {
  folder = realpathSync(mkdtempSync(join(tmpdir(), 'vigie-install-')))
  origin = join(folder, 'origin')
  // The working tree as it is, committed or not.
  for (const file of git(PROJECT, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0'))
    if (file && existsSync(join(PROJECT, file))) cpSync(join(PROJECT, file), join(origin, file))
  git(origin, 'init', '--quiet')
  setIdentity(origin)
  git(origin, 'add', '--all')
  git(origin, 'commit', '--quiet', '--message', 'Vigie')
})

afterAll(() => rmSync(folder, { recursive: true, force: true }))

async function expectItWorks(program: string) {
  const vigie = await startVigie({ program: [program] })
  const prompt = 'echo a > a.txt && git add . && git commit -qm A && vigie report finish Done'
  const { id } = JSON.parse((await vigie.cli('run', prompt, '--json')).stdout)
  await vigie.answer(await vigie.ask(id, 'merge'), 'merge')
  await vigie.until(id, { label: 'done' })
  expect(git(vigie.repo, 'show', 'main:a.txt')).toBe('a')

  const [, script] = /src="(\/assets\/[^"]+)"/.exec((await send(vigie.url, 'GET /', vigie)).body) ?? []
  expect((await send(vigie.url, `GET ${script}`, vigie)).headers['content-type']).toContain('javascript')
  // The terminal has a native package of its own.
  const socket = new WebSocket(`${vigie.url}/api/tasks/${id}/terminal`, {
    headers: { authorization: `Bearer ${vigie.token}` },
  })
  let shown = ''
  socket.on('message', (data) => (shown += data))
  await expect.poll(() => shown).toContain('>')
  socket.terminate()

  const chat = inTerminal([program, 'chat'], { env: vigie.env, cwd: vigie.folder })
  await chat.shows('Write to the manager')
  chat.type('\x03')
  expect(await chat.exited).toBe(0)
}

describe('a fresh clone', INSTALL, () => {
  const clone = () => join(folder, 'clone')

  test('`npm start` installs, builds, and passes a command on from the folder it was typed in', async () => {
    cloneRepo(origin, clone())
    const inspect = () =>
      npm(join(clone(), 'test/fixtures'), 'start', '--silent', '--', 'inspect', 'codex/plan.jsonl', '--json')
    const first = await inspect()
    expect(JSON.parse(first.stdout).agent).toBe('codex')
    expect(first.stderr).toMatch(/Installing.*Building/s)
    expect(existsSync(join(clone(), 'test/agent-clis/node_modules'))).toBe(false)
    expect(git(clone(), 'status', '--porcelain')).toBe('')

    expect(await inspect()).toMatchObject({ stdout: first.stdout, stderr: '' })
    utimesSync(join(clone(), 'src/cli/main.ts'), new Date(), new Date())
    expect(await inspect()).toMatchObject({ stdout: first.stdout, stderr: expect.stringMatching(/^Rebuilding/) })
  })

  test('nothing of npm’s reaches the agents of a server that `npm start` started', async () => {
    const vigie = await startVigie()
    await vigie.kill()
    const npmProgram = (await execa('sh', ['-c', 'command -v npm'])).stdout
    const start = (...args: string[]) =>
      execa(npmProgram, ['start', '--silent', '--prefix', clone(), '--', ...args], {
        env: { ...vigie.env, npm_config_update_notifier: 'false' },
        extendEnv: false,
        cwd: vigie.repo,
      })
    onTestFinished(async () => void (await start('stop')))
    const seen = join(vigie.folder, 'env')
    const { id } = JSON.parse((await start('run', `env > ${seen}; vigie report ask Seen`, '--json')).stdout)
    await vigie.ask(id, 'question')
    expect(readFileSync(seen, 'utf8')).not.toMatch(/^(npm_|INIT_CWD=|NODE=)|node_modules/m)
    expect(readFileSync(seen, 'utf8')).toContain(`${vigie.env.PATH}\n`)
  })

  test('the import rules catch what they forbid', async () => {
    const breaches = {
      'rules-are-pure': ['rules/a.ts', "import 'node:fs'"],
      'parts-know-no-app': ['store/a.ts', "import type { App } from '../app/app.ts'"],
      'clients-know-the-api': ['web/a.ts', "import type { Task } from '../rules/tasks/task.ts'"],
      'api-is-types': ['client/a.ts', "import '../app/api.ts'"],
      'commands-use-the-client': ['cli/commands/a.ts', "import '../../store/store.ts'"],
      'server-loads-on-demand': ['cli/commands/b.ts', "import '../serve.ts'"],
    }
    const files = { ...Object.fromEntries(Object.values(breaches)), 'rules/b.ts': "import 'zod'" }
    writeFiles(join(clone(), 'src'), files)
    onTestFinished(() => void git(clone(), 'clean', '--force', 'src'))
    const { exitCode, stdout } = await execa('node_modules/.bin/depcruise', ['src'], { cwd: clone(), reject: false })
    expect(exitCode).toBe(Object.keys(files).length)
    for (const [rule, [file]] of Object.entries(breaches)) expect(stdout).toContain(`${rule}: src/${file}`)
  })

  test('`npm pack` makes a package that works elsewhere, with the licences of what it bundles', async () => {
    await npm(clone(), 'pack', '--pack-destination', folder)
    const [tarball] = readdirSync(folder).filter((name) => name.endsWith('.tgz'))
    rmSync(clone(), { recursive: true })
    const prefix = join(folder, 'packed')
    await npm(folder, 'install', '--global', '--prefix', prefix, '--ignore-scripts', join(folder, tarball))
    await expectItWorks(join(prefix, 'bin/vigie'))
    const notices = (path: string) =>
      readFileSync(join(prefix, 'lib/node_modules/vigie', path, 'THIRD-PARTY-NOTICES.txt'), 'utf8')
    expect(notices('dist')).toMatch(/^hono .*Permission is hereby granted/ms)
    expect(notices('dist/web')).toMatch(/^@fontsource-variable\/inter .*^react /ms)
  })
})

describe('from a git URL', INSTALL, () => {
  const url = () => `git+${pathToFileURL(origin)}`

  test('globally', async () => {
    const prefix = join(folder, 'global')
    await npm(folder, 'install', '--global', '--prefix', prefix, url())
    await expectItWorks(join(prefix, 'bin/vigie'))
  })

  test('into a project', async () => {
    const project = join(folder, 'project')
    mkdirSync(project)
    writeFileSync(join(project, 'package.json'), '{"private":true}')
    await npm(project, 'install', url())
    await expectItWorks(join(project, 'node_modules/.bin/vigie'))
  })
})

test.each(['package-lock.json', 'test/agent-clis/package-lock.json'])('%s names no registry', (file) => {
  expect(readFileSync(join(PROJECT, file), 'utf8')).not.toContain('"resolved"')
})
