import { randomUUID } from 'node:crypto'
import { appendFile, mkdir, readdir, rm, writeFile } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { Refusal } from '../../rules/refusal.ts'
import { isFolder, unlessMissing } from '../files.ts'
import { endProcessTree, isAlive } from '../processes.ts'
import { shellQuote } from '../shell.ts'
import { callTmux, tolerating } from './client.ts'
import { type Launch, launchScript, scriptCommand } from './launch-script.ts'
import { agentOption, type ListedPane, listPanes } from './panes.ts'

export interface TmuxPaths {
  socket: string
  exitSignal: string
  scripts: string
}

const settings = {
  status: 'off',
  mouse: 'on',
  // tmux takes keys that come within a millisecond for a paste, and would hand Ctrl+B then D to the agent.
  'assume-paste-time': '0',
  'escape-time': '10',
  'extended-keys': 'on',
  'terminal-features[90]': 'xterm*:extkeys',
  'focus-events': 'on',
  'window-size': 'latest',
  'history-limit': '10000',
  // macOS ships no description of tmux-256color.
  'default-terminal': process.platform === 'darwin' ? 'screen-256color' : 'tmux-256color',
  // The notice would push the top line off a dead pane's screen.
  'remain-on-exit-format': '',
}

const alreadyGone = /^(can't find (session|pane)|no current target|no sessions)/

export async function startSession({ socket, exitSignal, scripts }: TmuxPaths, launch: Launch): Promise<void> {
  const { name, outputFile } = launch
  const cwd = resolve(launch.cwd)
  if ((await listPanes(socket)).some(({ pane }) => pane.name === name)) return
  if (!(await isFolder(cwd))) throw new Refusal('missing', 'folder_missing', { path: cwd })
  const source = launchScript({ ...launch, cwd }, exitSignal)
  if (outputFile) {
    await mkdir(dirname(outputFile), { recursive: true })
    await appendFile(outputFile, '', { mode: 0o600 })
  }
  const script = join(scripts, `${name}.${randomUUID()}.sh`)
  await writeFile(script, source, { mode: 0o600 })

  // One list, which the server runs whole before it reads the pane's first byte or notices its exit.
  // Paths go through options, because tmux expands a command as a format but not the values it puts in.
  const onPane = ['-t', `=${name}:`]
  const commands = [
    // -q passes over the settings that an older tmux lacks.
    ...Object.entries(settings).map((setting) => ['set-option', '-gq', ...setting]),
    ['set-option', '-g', '@vigie-on-exit', `echo 2>/dev/null >${shellQuote(exitSignal)} || true`],
    ['set-hook', '-g', 'pane-died', 'run-shell -b "#{@vigie-on-exit}"'],
    ['new-session', '-d', '-s', name, '-x', '160', '-y', '45', '--', ...scriptCommand(script)],
    ['set-option', '-p', ...onPane, 'remain-on-exit', 'on'],
    ['set-option', '-p', ...onPane, agentOption, name],
    // Piped even with no file: tmux 3.3 otherwise often drops what a process writes just before it exits.
    ['set-option', '-p', ...onPane, '@vigie-pipe', `exec cat >>${shellQuote(resolve(outputFile ?? '/dev/null'))}`],
    ['pipe-pane', '-O', ...onPane, '#{@vigie-pipe}'],
  ]
  try {
    const started = await callTmux(socket, commands, { cwd })
    if (started === null) throw new Refusal('conflict', 'tmux_failed', { output: `no server starts on ${socket}` })
    await removeScripts(scripts, (file) => file.startsWith(`${name}.`) && join(scripts, file) !== script)
  } catch (error) {
    await rm(script, { force: true })
    tolerating(/^duplicate session/)(error)
  }
}

export async function stopSession({ socket, scripts }: TmuxPaths, name: string): Promise<void> {
  const panes = await listPanes(socket)
  const agent = panes.find(({ pane }) => pane.name === name)
  const asNamed = await callTmux(socket, [['list-panes', '-s', '-t', `=${name}:`, '-F', '#{session_id}']]).catch(
    tolerating(alreadyGone),
  )
  const sessionId = asNamed?.split('\n', 1)[0] || agent?.sessionId
  // A person may have moved panes between sessions. Another agent's is never ours to end.
  const own = panes.filter((listed) => listed === agent || (listed.sessionId === sessionId && !listed.pane.name))
  await Promise.all(own.map(endPane))
  for (const { id } of own) await callTmux(socket, [['kill-pane', '-t', id]]).catch(tolerating(alreadyGone))
  await removeScripts(scripts, (file) => file.startsWith(`${name}.`))
}

export async function stopAllSessions({ socket, scripts }: TmuxPaths): Promise<void> {
  await Promise.all((await listPanes(socket)).map(endPane))
  await callTmux(socket, [['kill-server']])
  await removeScripts(scripts, () => true)
}

async function endPane({ pane }: ListedPane): Promise<void> {
  // A dead pane's pid may be a stranger's by now. If it is nobody's, what is left of its session is still ours.
  if (!pane.dead || !isAlive(pane.pid)) await endProcessTree(pane.pid)
}

/** A script is left only when a crash came between writing it and starting it. */
async function removeScripts(folder: string, isStale: (file: string) => boolean): Promise<void> {
  const files = (await unlessMissing(readdir(folder))) ?? []
  await Promise.all(files.filter(isStale).map((file) => rm(join(folder, file), { force: true })))
}
