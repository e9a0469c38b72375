import { setTimeout as delay } from 'node:timers/promises'
import { Refusal } from '../rules/refusal.ts'
import { remembering } from './git-memory.ts'
import { programMissing } from './programs.ts'
import { type RunResult, run } from './run.ts'

export interface GitOptions {
  input?: string
  env?: Record<string, string>
  /** Settings for this call, as `key=value`. */
  config?: string[]
  timeoutMs?: number
  /** Says that the answer depends on these revisions and nothing else, so that it may be remembered. */
  onlyAbout?: string[]
}

/** For what writes a whole checkout, or may run hooks and download. */
export const checkoutTimeoutMs = 30 * 60_000

const defaultTimeoutMs = 60_000
const waitForLockMs = 5_000
const lockIsHeld = /\.lock': File exists|could not lock config file .*: File exists/

// Set when Vigie is started from a git hook or alias. They would aim git at another repository, or change its output.
const inherited =
  /^GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|NAMESPACE|PREFIX|CONFIG|CONFIG_PARAMETERS|GRAFT_FILE|SHALLOW_FILE|QUARANTINE_PATH|REFLOG_ACTION|\w+_PATHSPECS)$/

/** Runs git and leaves its exit code to the caller. */
export function tryGit(folder: string, args: string[], options: GitOptions = {}): Promise<RunResult> {
  const ask = (): Promise<RunResult> => runGit(folder, args, options)
  return options.onlyAbout ? remembering(JSON.stringify([folder, args, options]), options.onlyAbout, ask) : ask()
}

/** Waits a little for a lock that another git holds. */
async function runGit(folder: string, args: string[], options: GitOptions): Promise<RunResult> {
  const config = ['core.quotePath=false', 'log.showSignature=false', 'log.follow=false', ...(options.config ?? [])]
  const fullArgs = ['-C', folder, ...config.flatMap((setting) => ['-c', setting]), ...args]
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name))),
    GIT_TERMINAL_PROMPT: '0',
    GIT_ASKPASS: '',
    GCM_INTERACTIVE: 'never',
    SSH_ASKPASS_REQUIRE: 'never',
    GIT_OPTIONAL_LOCKS: '0',
    // Some of git's messages are read. Unlike LC_ALL, this leaves the encoding alone for hooks.
    LANGUAGE: 'en',
    ...options.env,
  }
  const giveUpAt = performance.now() + waitForLockMs
  for (;;) {
    const result = await run('git', fullArgs, {
      env,
      cwd: '/',
      input: options.input,
      timeoutMs: options.timeoutMs ?? defaultTimeoutMs,
    })
    if (result.startError === 'ENOENT') throw programMissing('git')
    if (result.timedOut) throw new Refusal('conflict', 'git_timed_out', { command: args[0] ?? '', folder })
    if (result.exitCode === 0 || !lockIsHeld.test(result.stderr) || performance.now() > giveUpAt) return result
    await delay(100)
  }
}

/** Git's output without its last newline. A failure is a Refusal that carries what git said. */
export async function git(folder: string, args: string[], options?: GitOptions): Promise<string> {
  const result = await tryGit(folder, args, options)
  if (result.exitCode !== 0) throw gitFailure(folder, args, result)
  return result.stdout.replace(/\n$/, '')
}

/** For the commands that say "no" or "none" with status 1, which gives null. */
export async function askGit(folder: string, args: string[], options?: GitOptions): Promise<string | null> {
  const result = await tryGit(folder, args, options)
  if (result.exitCode === 1) return null
  if (result.exitCode !== 0) throw gitFailure(folder, args, result)
  return result.stdout.replace(/\n$/, '')
}

export function gitFailure(folder: string, args: string[], { stdout, stderr }: RunResult): Refusal {
  const output = (stderr.trim() || stdout.trim()).slice(-4096)
  return new Refusal('conflict', 'git_failed', { command: args[0] ?? '', folder, output })
}

export function lines(output: string | null): string[] {
  return (output ?? '').split('\n').filter(Boolean)
}

/** The items of output asked for with `-z`. */
export function records(output: string | null): string[] {
  return (output ?? '').split('\0').filter(Boolean)
}
