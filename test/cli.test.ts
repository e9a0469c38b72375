import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { describe, expect, onTestFinished, test } from 'vitest'
import { version } from '../package.json'
import { recording } from './fixtures/transcripts.ts'
import { git, makeRepo } from './support/git.ts'
import { inTerminal } from './support/pty.ts'
import { BUILT_CLI, createSandbox } from './support/sandbox.ts'
import { startVigie, type Vigie } from './support/vigie.ts'

const COMMIT = 'echo a > a.txt && git add . && git commit -qm A'
/** Messages wait while the agent shows this. */
const DIALOG = 'printf "Proceed? [y/N] "; read'

/** Runs a command that must succeed, and gives what it printed. */
async function said(vigie: Pick<Vigie, 'cli'>, ...args: string[]) {
  const { exitCode, stdout, stderr } = await vigie.cli(...args)
  expect({ args, exitCode, stderr }).toEqual({ args, exitCode: 0, stderr: '' })
  return stdout
}

async function json(vigie: Pick<Vigie, 'cli'>, ...args: string[]) {
  return JSON.parse(await said(vigie, ...args, '--json'))
}

function withNoServer() {
  const { env, folder, remove } = createSandbox()
  onTestFinished(remove)
  const cli = (...args: string[]) =>
    execa(process.execPath, [BUILT_CLI, ...args], { env, extendEnv: false, cwd: folder, reject: false })
  return { cli, folder }
}

describe.each(['text', 'JSON'])('each command, in %s', (form) => {
  /** Checks the printed text, or the printed JSON, against what this form should show. */
  const checker = (vigie: Vigie) => async (args: string[], text: RegExp | string, value: object) => {
    if (form === 'text') expect(await said(vigie, ...args)).toMatch(text)
    else expect(await json(vigie, ...args)).toMatchObject(value)
  }

  test('from a repository to a merge', async () => {
    const vigie = await startVigie()
    const check = checker(vigie)
    const path = makeRepo(vigie.folder, { name: 'second' })
    await check(['repo', 'add', 'second', '--name', 'shop'], `shop  ${path}  main`, { name: 'shop', path })
    await check(['repo', 'list'], /^app .*\nshop /, { items: [{ name: 'app' }, { name: 'shop' }] })
    await check(['tasks'], 'No task; `vigie run', { items: [], next: null })
    await check(['inbox'], 'Nothing needs you.', { items: [] })
    expect((await vigie.cli('run', 'Hello')).stderr).toBe('Say which repository with --repo: app, shop.')

    const prompt = `vigie report ask Which --choice Red --choice "Sky blue"; read; ${COMMIT}; vigie report finish Painted`
    await check(['run', prompt, '--repo', 'shop', '--title', 'Paint'], /^\w{6} +Working +Paint/, { title: 'Paint' })
    const [{ id }] = (await vigie.call('GET /api/tasks')).items
    const ask = await vigie.ask(id, 'question')
    await check(['tasks'], `${id}  Needs you  Paint  Which`, { items: [{ id, label: 'needs_you' }] })
    await check(['tasks', '--label', 'done,idle'], 'No task matches.', { items: [] })
    await check(['inbox'], `vigie answer ${ask.id} Red | 'Sky blue' | TEXT`, { items: [{ id: ask.id, name: 'Paint' }] })
    await check(['close', ask.id], 'Closed: Which', { status: 'closed' })
    await check(['inbox', '--settled'], `${ask.id}  Which`, { items: [{ id: ask.id }] })
    await check(['reopen', ask.id], 'Reopened: Which', { status: 'open' })
    await check(['answer', id, 'Sky', 'blue'], 'Answered “Sky blue”', { ending: { answer: 'Sky blue' } })

    await vigie.ask(id, 'merge')
    await check(['show', id], /Pull requests.*Certificate: verified/s, { id, certificate: { verified: true } })
    await check(['answer', id, 'merge'], 'Answered “merge”', { status: 'answered' })
    await vigie.until(id, { label: 'done' })
    expect(git(path, 'show', 'main:a.txt')).toBe('a')
    await check(['journal', id], /person Created.*agent +Asked “Which/s, { items: expect.any(Array), next: null })
    await check(['repo', 'remove', 'shop'], 'Removed shop.', { name: 'shop' })
  })

  test('steering a task', async () => {
    const vigie = await startVigie()
    const check = checker(vigie)
    const { id } = await vigie.launch({ prompt: DIALOG })
    await expect.poll(() => vigie.screen(id)).toContain('Proceed?')
    await check(['tell', id, 'try', '--force'], /^Message \S+ is waiting/, { status: 'waiting', text: 'try --force' })
    const [message] = (await vigie.task(id)).messages
    expect((await vigie.cli('retry', message.id)).stderr).toBe('Only a failed message can be retried.')
    await check(['withdraw', message.id], 'is withdrawn', { messages: [{ status: 'withdrawn' }] })
    await check(['control', id, 'manager'], /manager/, { control: 'manager' })

    await check(['run', 'true', '--after', id], 'Queued', { label: 'queued', dependsOn: [id] })
    const [queued] = (await vigie.call('GET /api/tasks', { label: 'queued' })).items
    await check(['start', queued.id], 'Working', { label: 'working' })
    await check(['abandon', queued.id], 'Abandoned', { label: 'abandoned' })

    await check(['stop-session', id], `Stopping the session of ${id}`, { id })
    await vigie.until(id, { session: 'closed' })
    await check(['resume'], 'No session was lost', { items: [] })
    await check(['resume', id], 'Working', { label: 'working' })
    await vigie.until(id, { session: 'running' })
    await check(['accept', id], 'Done', { label: 'done' })
    await check(['request-changes', id, 'Make', 'it', 'blue'], id, { id })
    await expect.poll(() => vigie.heard(id)).toContain('Make it blue')

    await check(['adopt'], 'No session to adopt.', { items: [] })
    await check(['adopt', recording('claude-code', 'plan')], /^\w{6} {2}/, { items: [{ adopted: true }] })
  })

  test('reporting from a session', async () => {
    const vigie = await startVigie()
    const reports = ['steps "[x] Read" "[>] Write" Test', 'milestone Halfway', 'ask Why --key why', 'status']
    const script = [...reports, 'resolve why', 'deliver ../../config.yaml', 'finish "All done"']
      .map((report) => `vigie report ${report} ${form === 'JSON' ? '--json' : ''} >> "${vigie.folder}/replies"`)
      .join(' && ')
    const { id } = await vigie.launch({ prompt: `${script} && echo "all went $((1 + 1))"` })
    await expect.poll(() => vigie.screen(id)).toContain('all went 2')
    expect(await vigie.task(id)).toMatchObject({
      steps: [{ text: 'Read', status: 'done' }, { status: 'active' }, { status: 'pending' }],
      milestone: { text: 'Halfway' },
      files: [{ name: 'config.yaml' }],
      summary: 'All done',
    })
    const replies = readFileSync(join(vigie.folder, 'replies'), 'utf8')
    if (form === 'text') expect(replies).toMatch(/question.*Why/)
    else expect(replies.split(/^(?=\{)/m).map((reply) => JSON.parse(reply).control)).toEqual(Array(7).fill('human'))
  })
})

describe('errors', () => {
  test.each([
    [['taks'], 'usage', /no command taks; did you mean tasks\?/],
    [['people', 'everybody'], 'usage', /no command everybody; `vigie people --help`/],
    [['show'], 'usage', /Missing required argument 'id'; `vigie show --help`/],
    [['run', 'Hi', '--titel', 'T'], 'usage', /did you mean --title\?/],
    [['run', '-x'], 'usage', /`--` goes before text/],
    [['run', 'two', 'words'], 'usage', /Too many arguments.*between quotes/],
    [['run', 'Hi', '--autonomy', 'all'], 'usage', /default, edits, full/],
    [['tasks', '--label', 'busy'], 'usage', /Use needs_you, working/],
    [['answer', 'a-a1', '--version', 'new'], 'usage', /Give the number/],
    [['inbox'], 'unreachable', /not running; start it with `vigie`/],
    [['report', 'status'], 'forbidden_for_person', /inside a task’s session/],
    [['inspect', 'nope.jsonl'], expect.any(String), /There is no file at/],
  ])('%j goes to stderr, as a line of text or of JSON', async (args, code, sentence) => {
    const { cli } = withNoServer()
    const [plain, asJson] = [await cli(...args), await cli(...args, '--json')]
    for (const result of [plain, asJson]) expect(result).toMatchObject({ exitCode: 1, stdout: '' })
    expect(plain.stderr).toMatch(sentence)
    expect(plain.stderr).not.toContain('\n')
    expect(JSON.parse(asJson.stderr)).toEqual({ error: { code, message: plain.stderr } })
  })

  test('the server’s refusal keeps its code, wherever --json stands', async () => {
    const vigie = await startVigie()
    expect(JSON.parse((await vigie.cli('--json', 'show', 'nope')).stderr).error.code).toBe('task_not_found')
    expect(JSON.parse(await said(vigie, '--json', 'tasks'))).toEqual({ items: [], next: null })
  })

  test('help and the version are no errors', async () => {
    const vigie = withNoServer()
    expect(await said(vigie, '--version')).toBe(version)
    expect(await said(vigie, 'help', 'run')).toContain('--autonomy')
    expect(await said(vigie, 'tell', '--help')).toContain('Usage: vigie tell')
  })
})

describe('text stays text', () => {
  test('when it starts with a dash', async () => {
    const vigie = await startVigie({ config: { agents: { quiet: { command: ['sh', '-c', 'cat > /dev/null'] } } } })
    for (const prompt of ['- first\n- second', '--force is broken', '-v prints nothing'])
      expect(await json(vigie, 'run', prompt, '--agent', 'quiet')).toMatchObject({ prompt })
    const task = JSON.parse(await said(vigie, 'run', '--agent', 'quiet', '--title', '-t', '--json', '--', '--help'))
    expect(task).toMatchObject({ prompt: '--help', title: '-t' })

    const { id } = await vigie.launch({ prompt: 'vigie report ask "-f or -r?"' })
    await vigie.ask(id, 'question')
    expect(await said(vigie, 'answer', id, '--', '-f')).toBe('Answered “-f”: -f or -r?')
    await said(vigie, 'tell', id, '--', '--json')
    await expect.poll(() => vigie.heard(id)).toMatch(/-f\n(.*\n)*--json\n/)
  })

  test('when it holds escape sequences, or a shell’s', async () => {
    const vigie = await startVigie()
    const odd = '\u001b]0;title\u0007\u001b[2J\u009b1m\u202e\r'
    const choice = "$(echo no) it's `fine`"
    writeFileSync(join(vigie.folder, 'odd'), `Odd ${odd} end`)
    writeFileSync(join(vigie.folder, 'choice'), choice)
    const read = (name: string) => `"$(cat ${vigie.folder}/${name})"`
    const reports = [`steps ${read('odd')}`, `ask ${read('odd')} --choice ${read('odd')} --choice ${read('choice')}`]
    const prompt = reports.map((report) => `vigie report ${report}`).join(';')
    const { id } = await vigie.launch({ title: `Title ${odd} end`, prompt })
    await vigie.ask(id, 'question')

    for (const args of [['tasks'], ['inbox'], ['show', id], ['journal', id]]) {
      for (const output of [await said(vigie, ...args), await said(vigie, ...args, '--json')]) {
        expect(output).toContain('Odd')
        expect(output).not.toMatch(/[^\P{Cc}\n]|\u202e/u)
      }
    }
    expect((await vigie.cli('show', `no${odd}`)).stderr).not.toMatch(/\p{Cc}/u)
    expect((await json(vigie, 'show', id)).steps).toEqual((await vigie.task(id)).steps)
    const offered = (await said(vigie, 'inbox')).split(' | ')[1]
    expect((await execa('sh', ['-c', `printf %s ${offered}`])).stdout).toBe(choice)
  })
})

test('`vigie run -` reads the prompt from standard input, in the repository that it is typed in', async () => {
  const vigie = await startVigie()
  const cwd = makeRepo(vigie.folder, { name: 'shop' })
  await vigie.call('POST /api/repos', { path: cwd })
  const options = { env: vigie.env, extendEnv: false, cwd, input: 'echo one\necho two' }
  const { stdout } = await execa(process.execPath, [BUILT_CLI, 'run', '-', '--json'], options)
  expect(JSON.parse(stdout)).toMatchObject({ repo: 'shop', prompt: 'echo one\necho two' })
})

test('an answer to an ask that has changed since it was shown is refused', async () => {
  const vigie = await startVigie()
  const ask = (question: string) => `vigie report ask "${question}" --key drop --choice yes --choice no`
  const { id } = await vigie.launch({ prompt: `${ask('Drop the test table?')}; read; ${ask('Drop every table?')}` })
  await vigie.ask(id, 'question')
  expect(await said(vigie, 'inbox')).toContain('Drop the test table?')
  vigie.keys(id, 'Enter')
  await vigie.until(id, { asks: [{ title: 'Drop every table?' }] })

  const stale = await vigie.cli('answer', id, 'yes')
  expect(stale).toMatchObject({ exitCode: 1, stderr: 'This changed since you saw it; read it again.' })
  expect(await said(vigie, 'inbox')).toContain('Drop every table?')
  const answered = await json(vigie, 'answer', id, 'no')
  expect(await vigie.cli('answer', answered.id, 'yes')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/already.*no/),
  })
})

test('a task’s id does not stand for an ask that replaced the one shown', async () => {
  const vigie = await startVigie()
  const prompt = 'vigie report ask "Run the tests?"; read; vigie report ask "Drop every table?"'
  const { id } = await vigie.launch({ prompt })
  const first = await vigie.ask(id, 'question')
  expect(await said(vigie, 'inbox')).toContain('Run the tests?')
  await vigie.answer(first, 'yes')
  await vigie.until(id, { asks: [{ title: 'Drop every table?' }] })

  const late = await vigie.cli('answer', id, 'yes')
  expect(late).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('something else') })
  expect(await said(vigie, 'show', id)).toContain('Drop every table?')
  expect(await json(vigie, 'answer', id, 'no')).toMatchObject({ ending: { answer: 'no' } })
})

test('inside a session the CLI has only the task’s token, though server.json is within reach', async () => {
  const vigie = await startVigie()
  const commands = [
    '',
    'stop',
    'tasks',
    'inbox',
    'run Hi',
    'repo add .',
    'answer $VIGIE_TASK yes',
    'accept $VIGIE_TASK',
  ]
  const tries = commands.map((command) => `VIGIE_HOME=${vigie.home} vigie ${command} --json`).join('; ')
  const prompt = `vigie report ask Sure; (${tries}) > ${vigie.folder}/tries 2>&1; echo "tried $((1 + 1))"`
  const { id } = await vigie.launch({ prompt })
  await expect.poll(() => vigie.screen(id)).toContain('tried 2')
  const outcomes = readFileSync(join(vigie.folder, 'tries'), 'utf8').trim().split('\n')
  expect(outcomes.map((line) => JSON.parse(line).error.code)).toEqual(commands.map(() => 'forbidden_for_task'))
  expect((await vigie.call('GET /api/tasks')).items).toMatchObject([{ id, label: 'needs_you' }])
})

test('VIGIE_URL may end in a slash, or be an https address', async () => {
  const vigie = await startVigie()
  const tasksAt = (url: string) =>
    execa(process.execPath, [BUILT_CLI, 'tasks'], {
      env: { ...vigie.env, VIGIE_URL: url, VIGIE_TOKEN: vigie.token },
      extendEnv: false,
      reject: false,
    })
  expect((await tasksAt(`${vigie.url}/`)).stdout).toContain('No task')
  // The server speaks no TLS, and only a client that tried it can say so.
  expect((await tasksAt(vigie.url.replace('http', 'https'))).stderr).toMatch(/did not answer at https:.*SSL routines/)
})

test('`vigie attach` joins the agent’s terminal, even from inside tmux, and leaves it running', async () => {
  const vigie = await startVigie()
  const { id } = await vigie.launch({ prompt: 'echo "ready $((1 + 1))"' })
  await vigie.until(id, { session: 'running' })
  expect((await vigie.cli('attach', id)).stderr).toContain('needs a terminal')
  expect((await json(vigie, 'attach', id)).command).toContain(vigie.tmux.socket)

  const env = { ...vigie.env, TMUX: `${vigie.folder}/outer.sock,1,0` }
  const terminal = inTerminal([process.execPath, BUILT_CLI, 'attach', id], { env, cwd: vigie.folder })
  await terminal.shows('ready 2')
  // In one burst, as a slow connection delivers keys.
  terminal.type('hello\r\u0002d')
  await terminal.shows('[detached')
  expect(await terminal.exited).toBe(0)
  await expect.poll(() => vigie.heard(id)).toBe('hello\n')
  expect(await vigie.screen(id)).toContain('hello')
})

test.each([
  ['claude-code', 'claude'],
  ['codex', 'codex'],
])('`vigie inspect` reads a %s transcript with no server', async (folder, agent) => {
  const vigie = withNoServer()
  const summary = await json(vigie, 'inspect', recording(folder, 'plan'))
  expect(summary).toMatchObject({ agent, turn: 'ended' })
  const [{ at, text }] = summary.typed
  expect(new Date(at).toISOString()).toBe(at)
  const printed = await said(vigie, 'inspect', recording(folder, 'plan'))
  expect(printed).toMatch(new RegExp(`^${agent} [\\d.]+: the turn is ended`))
  expect(printed).toContain(text.split('\n')[0])
})
