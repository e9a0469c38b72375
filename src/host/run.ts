import { type ChildProcessWithoutNullStreams, type SpawnOptionsWithoutStdio, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { readLines } from './lines.ts'
import { endProcessTree } from './processes.ts'

export interface RunOptions {
  /** The whole environment. */
  env: NodeJS.ProcessEnv
  timeoutMs: number | null
  cwd?: string
  input?: string
  signal?: AbortSignal
  /** Keeps stdin open until the program, or Vigie, has exited. */
  holdStdin?: boolean
  /** Takes both streams as they come, which are then not kept. */
  onOutput?: (chunk: Buffer) => void
  /** Also gets each line of stdout as it comes, and may answer on a stdin that is held. */
  onLine?: (line: string, write: (input: string) => void) => void
  /** Ends the program if Vigie is killed. */
  tethered?: boolean
}

export interface RunResult {
  /** Null when it was killed or never started. */
  exitCode: number | null
  timedOut: boolean
  /** Why it never started, such as ENOENT. */
  startError: string | null
  stdout: string
  stderr: string
}

const drainMs = 250

/** A shell waits on a pipe from this process, and kills the group if that closes with no word. Returns how to let go. */
function tether(group: number): () => void {
  const script = 'read -r _ || kill -s KILL -- "-$0"'
  const watcher = spawn('/bin/sh', ['-c', script, String(group)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  for (const emitter of [watcher, watcher.stdin]) emitter.on('error', () => undefined)
  return () => void watcher.stdin.end('\n')
}

/** A launch runs git dozens of times, and a wrapper library would cost more than half as much again each time. */
async function start(
  program: string,
  args: string[],
  options: SpawnOptionsWithoutStdio,
): Promise<(ChildProcessWithoutNullStreams & { pid: number }) | NodeJS.ErrnoException> {
  try {
    const child = spawn(program, args, options)
    return child.pid === undefined ? (await once(child, 'error'))[0] : (child as typeof child & { pid: number })
  } catch (error) {
    return error as NodeJS.ErrnoException
  }
}

/**
 * Runs a program in a session of its own, where it has no terminal to prompt on and a Ctrl-C meant for Vigie
 * does not cut it short. A timeout or an abort ends everything that it started.
 */
export async function run(program: string, args: string[], options: RunOptions): Promise<RunResult> {
  const { env, cwd, signal } = options
  const child = await start(program, args, { env, cwd, detached: true })
  if (child instanceof Error) {
    // A missing folder is reported as if the program were missing.
    const stderr = cwd && !existsSync(cwd) ? `The folder ${cwd} does not exist` : child.message
    return { exitCode: null, timedOut: false, startError: child.code ?? 'EINVAL', stdout: '', stderr }
  }
  const { pid } = child
  const closed = new Promise((resolve) => child.once('close', resolve))
  // It may well exit before it has read its input.
  for (const emitter of [child, child.stdin]) emitter.on('error', () => undefined)

  const stdout: Buffer[] = []
  const stderr: Buffer[] = []
  child.stdout.on('data', options.onOutput ?? ((chunk: Buffer) => stdout.push(chunk)))
  child.stderr.on('data', options.onOutput ?? ((chunk: Buffer) => stderr.push(chunk)))
  const letGo = options.tethered ? tether(pid) : undefined
  const write = (input: string): void => void child.stdin.write(input)
  if (options.onLine) readLines(child.stdout, (line) => options.onLine?.(line, write))
  if (!options.holdStdin) child.stdin.end(options.input)
  else if (options.input) child.stdin.write(options.input)
  const exited = new Promise<number | null>((resolve) => child.once('exit', resolve))

  let cut = (_why: 'timeout' | 'abort'): void => {}
  const wasCut = new Promise<'timeout' | 'abort'>((resolve) => {
    cut = resolve
  })
  const abort = (): void => cut('abort')
  const timer = options.timeoutMs === null ? undefined : setTimeout(cut, options.timeoutMs, 'timeout')
  signal?.addEventListener('abort', abort)
  if (signal?.aborted) abort()
  const ending = await Promise.race([exited, wasCut])
  clearTimeout(timer)
  signal?.removeEventListener('abort', abort)
  if (typeof ending === 'string') await endProcessTree(pid)
  letGo?.()

  // A daemon that it left behind may hold the pipes open for ever.
  const closePipes = (): void => {
    child.stdout.destroy()
    child.stderr.destroy()
  }
  const drainTimer = setTimeout(() => setImmediate(closePipes), drainMs)
  await closed
  clearTimeout(drainTimer)
  return {
    exitCode: typeof ending === 'string' ? null : ending,
    timedOut: ending === 'timeout',
    startError: null,
    stdout: Buffer.concat(stdout).toString(),
    stderr: Buffer.concat(stderr).toString(),
  }
}
