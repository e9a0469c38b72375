import { stripVTControlCharacters } from 'node:util'
import { run } from './run.ts'

interface ShellOptions {
  cwd: string
  timeoutMs: number
  /** Added to Vigie's own environment. */
  env?: NodeJS.ProcessEnv
  signal?: AbortSignal
}

export interface ShellResult {
  ok: boolean
  exitCode: number | null
  timedOut: boolean
  /** The end of both streams, without ANSI sequences. */
  output: string
}

const outputBytes = 8 * 1024

// Stdin closes when the command exits or Vigie dies. If the command is still running then, its group is killed:
// it would otherwise run on with no time limit, beside the same command started again after the restart.
const runWhileVigieLives = `exec 3<&0 </dev/null 2>&1
( (read -r _ <&3; kill -0 $$ && kill -KILL 0) >/dev/null 2>&1 & )
exec /bin/sh -c -- "$1" 3<&-`

/** One word for a POSIX shell, whatever it holds. */
export function shellQuote(word: string): string {
  return /^[\w@+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`
}

/** Runs a repository's own command, such as `setup` or `verify`. */
export async function runShell(command: string, { cwd, timeoutMs, env, signal }: ShellOptions): Promise<ShellResult> {
  let tail = Buffer.alloc(0)
  const { exitCode, timedOut, stderr } = await run('/bin/sh', ['-c', runWhileVigieLives, 'sh', command], {
    cwd,
    timeoutMs,
    signal,
    env: { ...process.env, ...env },
    holdStdin: true,
    onOutput: (chunk) => {
      tail = Buffer.concat([tail, chunk]).subarray(-outputBytes)
    },
  })
  // The cut may fall inside a character.
  const output = stripVTControlCharacters(tail.toString().replace(/^\uFFFD+/, '')) || stderr
  return { ok: exitCode === 0, exitCode, timedOut, output }
}
