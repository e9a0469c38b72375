import { createInterface } from 'node:readline'
import { execa } from 'execa'
import { endProcessTree } from './processes.ts'

export interface RunOptions {
  /** The whole environment. */
  env: NodeJS.ProcessEnv
  timeoutMs: number
  cwd?: string
  input?: string
  signal?: AbortSignal
  /** Keeps stdin open until the program, or Vigie, has exited. */
  holdStdin?: boolean
  /** Takes both streams as they come, which are then not kept. */
  onOutput?: (chunk: Buffer) => void
  /** Also gets each line of stdout as it comes. */
  onLine?: (line: string) => void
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

/**
 * Runs a program in a session of its own, where it has no terminal to prompt on and a Ctrl-C meant for Vigie
 * does not cut it short. A timeout or an abort ends everything that it started.
 */
export async function run(program: string, args: string[], options: RunOptions): Promise<RunResult> {
  const { env, cwd, signal } = options
  const child = execa(program, args, { env, cwd, extendEnv: false, detached: true, buffer: false, reject: false })
  const { pid } = child
  if (pid === undefined) {
    const { code = 'EINVAL', message = '' } = await child
    return { exitCode: null, timedOut: false, startError: code, stdout: '', stderr: message }
  }

  const stdout: Buffer[] = []
  const stderr: Buffer[] = []
  child.stdout.on('data', options.onOutput ?? ((chunk: Buffer) => stdout.push(chunk)))
  child.stderr.on('data', options.onOutput ?? ((chunk: Buffer) => stderr.push(chunk)))
  if (options.onLine) createInterface(child.stdout).on('line', options.onLine)
  if (!options.holdStdin) child.stdin.end(options.input)
  else if (options.input) child.stdin.write(options.input)
  const exited = new Promise<number | null>((resolve) => child.once('exit', resolve))

  let cut = (_why: 'timeout' | 'abort'): void => {}
  const wasCut = new Promise<'timeout' | 'abort'>((resolve) => {
    cut = resolve
  })
  const abort = (): void => cut('abort')
  const timer = setTimeout(cut, options.timeoutMs, 'timeout')
  signal?.addEventListener('abort', abort)
  if (signal?.aborted) abort()
  const ending = await Promise.race([exited, wasCut])
  clearTimeout(timer)
  signal?.removeEventListener('abort', abort)
  if (typeof ending === 'string') await endProcessTree(pid)

  // A daemon that it left behind may hold the pipes open for ever.
  const closePipes = (): void => {
    child.stdout.destroy()
    child.stderr.destroy()
  }
  const drainTimer = setTimeout(() => setImmediate(closePipes), drainMs)
  await child
  clearTimeout(drainTimer)
  return {
    exitCode: typeof ending === 'string' ? null : ending,
    timedOut: ending === 'timeout',
    startError: null,
    stdout: Buffer.concat(stdout).toString(),
    stderr: Buffer.concat(stderr).toString(),
  }
}
