import { isAlive } from '../processes.ts'
import { callTmux, tolerating } from './client.ts'

export interface Pane {
  name: string
  pid: number
  dead: boolean
  /** Null while it runs, and when it was killed by a signal. */
  exitStatus: number | null
  inCopyMode: boolean
  cursorX: number
  cursorY: number
  title: string
}

export interface ListedPane {
  id: string
  sessionId: string
  /** The name is empty for a pane that a person opened. */
  pane: Pane
  awaitsStatus: boolean
}

/** A pane option, so it follows the agent through splits, new windows and renames. */
export const agentOption = '@vigie-agent'

const fields = [
  'pane_id',
  'session_id',
  agentOption,
  'pane_pid',
  'pane_dead',
  'pane_dead_status',
  'pane_dead_signal',
  'pane_in_mode',
  'cursor_x',
  'cursor_y',
  'pane_title',
]
const listAll = ['list-panes', '-a', '-F', fields.map((field) => `#{${field}}`).join('|')]
const maxNudges = 3

export async function listPanes(socket: string): Promise<ListedPane[]> {
  let panes = await list(socket, [listAll])
  // tmux 3.3 can miss a SIGCHLD, and then lacks the status until another of its children exits.
  for (let nudges = 0; nudges < maxNudges && panes.some((listed) => listed.awaitsStatus); nudges++) {
    panes = await list(socket, [['run-shell', 'true'], listAll])
  }
  for (const { pane, awaitsStatus } of panes) {
    // A process can close its terminal and live on.
    if (awaitsStatus && isAlive(pane.pid)) pane.dead = false
  }
  return panes
}

async function list(socket: string, commands: string[][]): Promise<ListedPane[]> {
  const output = await callTmux(socket, commands).catch(tolerating(/^no (current target|sessions)/))
  return (output ?? '').split('\n').filter(Boolean).map(parsePane)
}

function parsePane(line: string): ListedPane {
  const [id = '', sessionId = '', name = '', pid, dead, status, signal, mode, x, y, ...title] = line.split('|')
  const pane = {
    name,
    pid: Number(pid),
    dead: dead === '1',
    exitStatus: status ? Number(status) : null,
    inCopyMode: mode !== '0',
    cursorX: Number(x),
    cursorY: Number(y),
    title: title.join('|'),
  }
  return { id, sessionId, pane, awaitsStatus: pane.dead && !status && !signal }
}
