import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { readdir, readFile } from 'node:fs/promises'
import { promisify } from 'node:util'

export interface ProcessRow {
  pid: number
  parent: number
  group: number
  /** The pid of its session's leader, or 0 when unknown. */
  session: number
  /** With the pid, this tells a process from a later one that got the same number. */
  started: string
}

const filesAtOnce = 64

/** Every running process. Zombies are left out. */
export async function listProcesses(): Promise<ProcessRow[]> {
  if (process.platform !== 'linux') return listProcessesWithPs()
  return (await listPids()).flatMap((pid) => parseProcStat(pid, statOf(pid)) ?? [])
}

async function listPids(): Promise<number[]> {
  return (await readdir('/proc')).map(Number).filter(Number.isInteger)
}

/** It blocks, since handing so small a read to another thread costs ten times more. Empty once the process has gone. */
function statOf(pid: number): string {
  try {
    return readFileSync(`/proc/${pid}/stat`, 'utf8')
  } catch {
    return ''
  }
}

/** The processes that were given exactly this argument. */
export async function findByArgument(argument: string): Promise<number[]> {
  if (process.platform === 'linux') {
    const commands = await readCommandLines()
    return commands.filter(([, command]) => command.split('\0').includes(argument)).map(([pid]) => pid)
  }
  const rows = await ps(['pid', 'command'])
  return rows.filter((words) => words.includes(argument)).map(([pid]) => Number(pid))
}

/** Null for a zombie. The fields follow the program's name, which may itself hold spaces and brackets. */
export function parseProcStat(pid: number, stat: string): ProcessRow | null {
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
  const [state, parent, group, session] = fields
  if (!state || state === 'Z' || state === 'X') return null
  return { pid, parent: Number(parent), group: Number(group), session: Number(session), started: fields[19] ?? '' }
}

/** macOS's ps gives no session id, so a session is known by the terminal that its leader controls. */
async function listProcessesWithPs(): Promise<ProcessRow[]> {
  const rows = (await ps(['pid', 'ppid', 'pgid', 'stat', 'tty', 'lstart'])).filter((row) => !row[3]?.startsWith('Z'))
  const leaders = new Map<string, number>()
  for (const [pid, , , state = '', terminal = '?'] of rows) {
    if (state.includes('s') && !terminal.startsWith('?')) leaders.set(terminal, Number(pid))
  }
  return rows.map(([pid, parent, group, , terminal = '?', ...started]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    session: leaders.get(terminal) ?? 0,
    started: started.join(' '),
  }))
}

async function ps(columns: string[]): Promise<string[][]> {
  const args = ['-A', '-ww', ...columns.flatMap((column) => ['-o', `${column}=`])]
  const { stdout } = await promisify(execFile)('/bin/ps', args, { timeout: 30_000, maxBuffer: Infinity })
  return stdout
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
}

/** Unlike its status, a process's command line can keep its reader waiting. */
async function readCommandLines(): Promise<[pid: number, content: string][]> {
  const pids = await listPids()
  // A process may end between the listing and the read.
  const read = async (pid: number): Promise<[number, string]> => [
    pid,
    await readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => ''),
  ]
  const files: [number, string][] = []
  for (let start = 0; start < pids.length; start += filesAtOnce) {
    files.push(...(await Promise.all(pids.slice(start, start + filesAtOnce).map(read))))
  }
  return files
}
