import { execFileSync, spawn } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, watch } from 'node:fs'
import { expect, onTestFinished, test, vi } from 'vitest'
import { doomedCaller } from '../../test/support/doomed-caller.ts'
import { patiently, scratchFolder } from '../../test/support/scratch.ts'
import { isAlive } from './processes.ts'
import { openTerminal } from './terminal.ts'
import { createTmux } from './tmux.ts'

const env = { PATH: `${process.env.PATH}` }
const recordKeys = `stty raw -echo; printf '\\033[?2004hready'; exec cat > keys`

function setUp(homeName = 'home') {
  const cwd = scratchFolder()
  const home = `${cwd}/${homeName}`
  const tmux = createTmux(home)
  onTestFinished(async () => {
    await tmux.stopServer()
    rmSync(tmux.socket, { force: true })
  })
  return {
    cwd,
    home,
    tmux,
    start: (name: string, script: string) => tmux.start({ name, cwd, env, command: ['sh', '-c', script] }),
    byHand: (...args: string[]) => execFileSync('tmux', ['-S', tmux.socket, ...args], { encoding: 'utf8' }).trim(),
    shows: (name: string, words: string) => expect.poll(() => tmux.screen(name), patiently).toContain(words),
    file: (name: string) => readFileSync(`${cwd}/${name}`, 'utf8'),
  }
}

test('with no server there are no panes, and stopping does nothing', async () => {
  const { tmux } = setUp()
  await tmux.stop('a')
  expect([await tmux.panes(), await tmux.pane('a')]).toEqual([[], null])
  await expect(tmux.screen('a')).rejects.toMatchObject({ text: { code: 'tmux_session_gone' } })
  await expect(tmux.stop('a:b')).rejects.toThrow('cannot name')
})

test('a failure is not taken for absence', async () => {
  const { tmux, home } = setUp()
  rmSync(home, { recursive: true })
  execFileSync('touch', [home])
  await expect(tmux.panes()).rejects.toMatchObject({ text: { code: 'tmux_failed' } })
  rmSync(home)
})

test('the process gets exactly its arguments, environment and folder, and nothing stays behind', async () => {
  const odd = `it's #{pid} #(true) %Y $HOME 日本;`
  const { tmux, cwd, home, byHand, file } = setUp(odd)
  vi.stubEnv('LC_ALL', 'C')
  vi.stubEnv('TMUX', `${cwd}/another,1,0`)
  const text = `-secret ${odd} "\`\\\n`.repeat(2000)
  const given = { PROMPT: text, 'odd.name': '1', SHLVL: '7', EMPTY: '' }
  const script = `fs.writeFileSync('../seen', JSON.stringify([process.argv.slice(1), process.env, process.cwd()]))
    process.stdout.write('first 日本'); setInterval(() => {}, 1000)`
  const command = [process.execPath, '-e', script, '--', text, ';', '']
  await tmux.start({ name: 'a', cwd: home, command, env: given, outputFile: `${home}/${odd}` })
  await expect.poll(() => readFileSync(`${home}/${odd}`, 'utf8'), patiently).toBe('first 日本')
  const [args, { TERM, TMUX, TMUX_PANE, __CF_USER_TEXT_ENCODING, ...seenEnv }, seenCwd] = JSON.parse(file('seen'))
  expect([args, seenEnv, seenCwd]).toEqual([[text, ';', ''], given, home])
  expect([TERM, TMUX.split(',')[0], TMUX_PANE]).toEqual([expect.stringContaining('256color'), tmux.socket, '%0'])
  expect(await tmux.screen('a')).toContain('first 日本')
  expect(readdirSync(`${home}/tmux/launch`)).toEqual([])
  expect(byHand('list-panes', '-a', '-F', '#{pane_start_command}')).not.toContain('secret')
  expect(byHand('list-panes', '-a', '-F', '#{pane_width}x#{pane_height}')).toBe('160x45')
})

test('starts once, even from two callers, under a home too long for a socket', async () => {
  const { tmux, cwd, home, shows, file } = setUp('h'.repeat(150))
  const launch = { name: 'a', cwd, env, command: ['sh', '-c', 'echo x >> runs; echo up; exec sleep 600'] }
  await Promise.all([tmux.start(launch), tmux.start(launch)])
  await createTmux(home).start(launch)
  await shows('a', 'up')
  expect(file('runs')).toBe('x\n')
})

test('dead panes keep their screen and status, and each exit is signalled', async () => {
  const { tmux, start, shows } = setUp()
  let signals = 0
  const watcher = watch(tmux.exitSignal, () => signals++)
  onTestFinished(() => watcher.close())
  for (let status = 0; status < 20; status++) {
    const [name, before] = [`t-${status}`, signals]
    await start(name, `exit ${status}`)
    await expect.poll(() => signals, patiently).toBeGreaterThan(before)
    await expect.poll(() => tmux.pane(name), patiently).toMatchObject({ dead: true })
    expect(await tmux.pane(name)).toMatchObject({ exitStatus: status })
  }
  await start('killed', 'echo last words; read -r line; kill -9 $$')
  await shows('killed', 'last words')
  await tmux.press('killed', 'Enter')
  await expect.poll(() => tmux.pane('killed'), patiently).toMatchObject({ dead: true, exitStatus: null })
  expect((await tmux.screen('killed')).trim()).toBe('last words')
  await expect(tmux.paste('killed', 'hello')).rejects.toMatchObject({ text: { code: 'tmux_session_gone' } })
  expect(await tmux.panes()).toHaveLength(21)
})

test('pastes text whole and bracketed into the agent’s pane, whatever a person has opened', async () => {
  const { tmux, start, byHand, shows, file } = setUp()
  await start('task-10', 'exec sleep 600')
  expect(await tmux.pane('task-1')).toBeNull()
  await start('task-1', `printf '\\033]2;a|日本\\007\\033[31m'; ${recordKeys}`)
  await shows('task-1', 'ready')
  const pane = await tmux.pane('task-1')
  expect(pane).toMatchObject({ dead: false, inCopyMode: false, cursorX: 5, cursorY: 0, title: 'a|日本' })
  byHand('split-window', '-b', '-t', '=task-1:', 'sleep 600')
  byHand('new-window', '-t', '=task-1:', 'sleep 600')
  expect((await tmux.panes()).map(({ name }) => name).sort()).toEqual(['task-1', 'task-10'])
  expect(await tmux.screen('task-1', { styled: true })).toContain('\x1b[31mready')

  const text = '-V now\n\n\t日本語 #{pid} done;'.repeat(10_000)
  await tmux.paste('task-1', `\x1b[201~\x03\r\x9b${text}`)
  await tmux.press('task-1', 'Enter')
  await tmux.press('task-1', 'Escape')
  await expect.poll(() => file('keys').endsWith('\r\x1b'), patiently).toBe(true)
  expect(file('keys')).toBe(`\x1b[200~[201~${text}\x1b[201~\r\x1b`)
  expect(byHand('list-buffers')).toBe('')
  await tmux.stop('task-1')
  expect(byHand('list-sessions', '-F', '#{session_name}')).toBe('task-10')
})

test('sends nothing in copy mode', async () => {
  const { tmux, start, byHand, shows, file } = setUp()
  await start('a', recordKeys)
  await shows('a', 'ready')
  byHand('copy-mode', '-t', '=a:')
  expect(await tmux.pane('a')).toMatchObject({ inCopyMode: true })
  await expect(tmux.paste('a', 'lost')).rejects.toMatchObject({ text: { code: 'tmux_copy_mode' } })
  await expect(tmux.press('a', 'Enter')).rejects.toMatchObject({ text: { code: 'tmux_copy_mode' } })
  byHand('send-keys', '-X', '-t', '=a:', 'cancel')
  await tmux.press('a', 'Enter')
  await expect.poll(() => file('keys'), patiently).toBe('\r')
})

test.each(['wait', 'exit'])('stop ends stubborn children of an agent that does `%s`, and no stranger', async (last) => {
  const { tmux, start, shows, file } = setUp()
  const stranger = spawn('sleep', ['600'])
  onTestFinished(() => void stranger.kill())
  await start('a-2', 'exec sleep 600')
  await start(
    'a',
    `trap '' HUP TERM; sleep 600 & echo $! >pids; (set -m; sleep 600 & echo $! >>pids); echo up; ${last}`,
  )
  await shows('a', 'up')
  await expect.poll(() => tmux.pane('a'), patiently).toMatchObject({ dead: last === 'exit' })
  const children = file('pids').trim().split('\n').map(Number)
  expect(children.map(isAlive)).toEqual([true, true])
  await tmux.stop('a')
  await tmux.stop('a')
  expect(children.map(isAlive)).toEqual([false, false])
  expect(isAlive(Number(stranger.pid))).toBe(true)
  expect(await tmux.panes()).toMatchObject([{ name: 'a-2', dead: false }])
})

test('starts right after the last session was stopped, and after the first one’s folder has gone', async () => {
  const { tmux, cwd, start, shows } = setUp()
  for (let round = 0; round < 5; round++) {
    await start('a', 'exec sleep 600')
    await tmux.stop('a')
  }
  mkdirSync(`${cwd}/first`)
  await tmux.start({ name: 'a', cwd: `${cwd}/first`, env, command: ['sleep', '600'] })
  rmSync(`${cwd}/first`, { recursive: true })
  await start('b', 'pwd; exec sleep 600')
  await shows('b', cwd)
})

test('an agent survives a kill -9 of its caller’s process group', async () => {
  const { tmux, cwd, home, shows } = setUp()
  const launch = JSON.stringify({ name: 'a', cwd, env, command: ['sh', '-c', 'touch up; exec cat'] })
  const code = `import { createTmux } from './tmux.ts'; createTmux(${JSON.stringify(home)}).start(${launch})`
  const caller = doomedCaller(cwd, import.meta.dirname, code)
  await expect.poll(() => existsSync(`${cwd}/up`), patiently).toBe(true)
  await caller.kill()
  await tmux.paste('a', 'still here')
  await shows('a', 'still here')
})

test('a text that is being submitted gets its Enter, even if its sender is killed', async () => {
  const { cwd, home, start, shows, file } = setUp()
  await start('a', recordKeys)
  await shows('a', 'ready')
  const code = `import { createTmux } from './tmux.ts'\nawait createTmux(${JSON.stringify(home)}).submit('a', 'hello', 1000)`
  const caller = doomedCaller(cwd, import.meta.dirname, code)
  await expect.poll(() => file('keys'), patiently).toContain('hello')
  await caller.kill()
  await expect.poll(() => file('keys'), patiently).toBe('\x1b[200~hello\x1b[201~\r')
})

test('a submitted text gets no Enter in a pane that has died meanwhile', async () => {
  const { tmux, start, shows } = setUp()
  await start('a', 'stty raw; printf ready; head -c 1')
  await shows('a', 'ready')
  expect(await tmux.submit('a', 'x', 2000)).toBe(false)
  await expect(tmux.submit('a', 'x', 0)).rejects.toMatchObject({ text: { code: 'tmux_session_gone' } })
})

test('a terminal attaches, types, resizes and leaves the agent running', async () => {
  const { tmux, start, byHand } = setUp()
  await start('a', 'echo up; while read -r line; do echo "got $line"; done')
  const terminal = await openTerminal(tmux.attachCommand('a'), { cols: 100, rows: 30 })
  let output = ''
  terminal.onData((data) => {
    output += data
  })
  await expect.poll(() => output, patiently).toContain('up')
  terminal.write('日本\r')
  await expect.poll(() => output, patiently).toContain('got 日本')
  terminal.resize(90, 20)
  await expect.poll(() => byHand('list-panes', '-a', '-F', '#{pane_width}x#{pane_height}'), patiently).toBe('90x20')
  terminal.pause()
  terminal.close()
  await new Promise<void>((resolve) => terminal.onExit(resolve))
  terminal.resize(80, 24)
  expect(await tmux.pane('a')).toMatchObject({ dead: false })
})
