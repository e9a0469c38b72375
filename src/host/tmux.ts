import { randomUUID } from 'node:crypto'
import { appendFileSync, mkdirSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { Refusal } from '../rules/refusal.ts'
import { serialByKey } from './serial.ts'
import { socketIn } from './sockets.ts'
import { callTmux, tmuxCommand, tolerating } from './tmux/client.ts'
import type { Launch } from './tmux/launch-script.ts'
import { type ListedPane, listPanes, type Pane } from './tmux/panes.ts'
import { startSession, stopAllSessions, stopSession, type TmuxPaths } from './tmux/sessions.ts'

export type { Pane }

const TAKES_NO_INPUT = '#{||:#{pane_dead},#{pane_in_mode}}'

/** Vigie's own tmux server. A name is made of letters, digits, `_` and `-`. */
export interface Tmux {
  socket: string
  /** A file that is touched whenever a pane's process exits, for `fs.watch`. */
  exitSignal: string
  /** Leaves an existing session of that name alone, even a dead one. */
  start(launch: Launch): Promise<void>
  /** Each session's agent pane. Empty when no server runs; any other failure throws. */
  panes(): Promise<Pane[]>
  pane(name: string): Promise<Pane | null>
  /** Refuses when there is no such session. */
  screen(name: string, options?: { styled?: boolean }): Promise<string>
  /** Like `press`, refuses and sends nothing when the pane is gone, dead or in copy mode. */
  paste(name: string, text: string): Promise<void>
  /**
   * Pastes, and presses Enter a moment later. tmux does both, so Vigie's death cannot leave the text as a draft.
   * False if the pane stopped taking input in between.
   */
  submit(name: string, text: string, pauseMs: number): Promise<boolean>
  press(name: string, key: 'Enter' | 'Escape'): Promise<void>
  /** Ends the session and its processes. */
  stop(name: string): Promise<void>
  attachCommand(name: string): string[]
  /** Ends every session and its processes. */
  stopServer(): Promise<void>
}

export function createTmux(home: string): Tmux {
  const paths = preparePaths(home)
  const { socket, exitSignal } = paths
  const inTurn = serialByKey()
  return {
    socket,
    exitSignal,
    start: (launch) => inTurn(launch.name, () => startSession(paths, { ...launch, name: checked(launch.name) })),
    async panes() {
      // A window linked into two sessions is listed twice.
      const byName = new Map((await listPanes(socket)).map(({ pane }) => [pane.name, pane]))
      return [...byName.values()].filter((pane) => pane.name)
    },
    pane: async (name) => (await findPane(socket, name))?.pane ?? null,
    screen: (name, { styled = false } = {}) =>
      callOnPane(socket, name, (id) => [['capture-pane', '-p', ...(styled ? ['-e'] : []), '-t', id]]),
    paste: (name, text) => paste(socket, name, text),
    submit: (name, text, pauseMs) => submit(socket, name, text, pauseMs),
    async press(name, key) {
      const state = await callOnPane(socket, name, (id) => [ifTakesInput(id, `send-keys -t ${id} ${key}`)])
      requireSent(name, state)
    },
    stop: (name) => inTurn(name, () => stopSession(paths, checked(name))),
    attachCommand: (name) => [...tmuxCommand(socket), 'attach-session', '-t', `=${checked(name)}`],
    stopServer: () => stopAllSessions(paths),
  }
}

function preparePaths(home: string): TmuxPaths {
  mkdirSync(join(home, 'tmux', 'launch'), { recursive: true, mode: 0o700 })
  const realHome = realpathSync(home)
  const exitSignal = join(realHome, 'tmux', 'exit.signal')
  appendFileSync(exitSignal, '')
  return { socket: socketIn(realHome, 'tmux.sock'), exitSignal, scripts: join(realHome, 'tmux', 'launch') }
}

function checked(name: string): string {
  if (!/^\w[\w-]*$/.test(name)) throw new RangeError(`“${name}” cannot name a tmux session`)
  return name
}

async function findPane(socket: string, name: string): Promise<ListedPane | undefined> {
  checked(name)
  return (await listPanes(socket)).find(({ pane }) => pane.name === name)
}

async function callOnPane(
  socket: string,
  name: string,
  commands: (id: string) => string[][],
  input?: string,
): Promise<string> {
  const found = await findPane(socket, name)
  const output = found && (await callTmux(socket, commands(found.id), { input }).catch(tolerating(/^can't find pane/)))
  if (typeof output !== 'string') throw new Refusal('missing', 'tmux_session_gone', { name })
  return output
}

/** An escape character could end the bracketed paste early, and turn the rest into keys. */
function withoutControls(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '')
}

async function paste(socket: string, name: string, text: string): Promise<void> {
  const clean = withoutControls(text)
  if (!clean) return
  const buffer = `vigie-${randomUUID()}`
  const commands = (id: string): string[][] => [
    ['load-buffer', '-b', buffer, '-'],
    ifTakesInput(id, `paste-buffer -p -r -b ${buffer} -t ${id}`),
    ['delete-buffer', '-b', buffer],
  ]
  requireSent(name, await callOnPane(socket, name, commands, clean))
}

async function submit(socket: string, name: string, text: string, pauseMs: number): Promise<boolean> {
  const clean = withoutControls(text)
  if (!clean) return true
  // In a call of its own, since a text that was cut on its way to tmux must not be sent.
  const buffer = `vigie-${checked(name)}`
  await callTmux(socket, [['load-buffer', '-b', buffer, '-']], { input: clean })
  const commands = (id: string): string[][] => {
    const enter = `if-shell -F -t ${id} '${TAKES_NO_INPUT}' 'display-message -p cut' 'send-keys -t ${id} Enter'`
    const steps = [`paste-buffer -p -r -b ${buffer} -t ${id}`, `run-shell 'sleep ${pauseMs / 1000}'`, enter]
    return [ifTakesInput(id, steps.join(' ; ')), ['delete-buffer', '-b', buffer]]
  }
  const state = await callOnPane(socket, name, commands)
  requireSent(name, state)
  return state.trim() !== 'cut'
}

/** Checked by the server in the same step: copy mode swallows keys, and a paste into a dead pane crashes tmux 3.3. */
function ifTakesInput(id: string, command: string): string[] {
  const otherwise = `display-message -p -t ${id} "#{?pane_dead,dead,mode}"`
  return ['if-shell', '-F', '-t', id, TAKES_NO_INPUT, otherwise, command]
}

function requireSent(name: string, state: string): void {
  if (state.trim() === 'mode') throw new Refusal('conflict', 'tmux_copy_mode', { name })
  if (state.trim() === 'dead') throw new Refusal('missing', 'tmux_session_gone', { name })
}
