import { setTimeout as delay } from 'node:timers/promises'
import { Refusal } from '../../rules/refusal.ts'
import { findProgram, programMissing } from '../programs.ts'
import { run } from '../run.ts'

const timeoutMs = 20_000
const maxTries = 5

// The server keeps its first client's environment for good, so it gets only what it and a person's shell need.
const passedOn = /^(PATH|HOME|USER|LOGNAME|SHELL|LANG|LC_\w+|LOCALE_ARCHIVE|TERMINFO(_DIRS)?|TMPDIR|TZ)$/
const noServer = /^(no server running on |error connecting to .*\(No such file or directory\))/
const serverWasExiting = /^(server exited|lost server)/

export function tmuxCommand(socket: string): string[] {
  return ['tmux', '-u', '-f', '/dev/null', '-S', socket]
}

/**
 * Sends commands as one list, which the server runs in order and stops at the first that fails.
 * Gives null when no server runs, and throws on any other failure.
 */
export async function callTmux(
  socket: string,
  commands: string[][],
  { input, cwd = '/' }: { input?: string; cwd?: string } = {},
): Promise<string | null> {
  const args = [...tmuxCommand(socket).slice(1), ...commands.flatMap((command) => [';', ...command]).slice(1)]
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => passedOn.test(name)))
  for (let tries = 1; ; tries++) {
    const { exitCode, stdout, stderr, startError, timedOut } = await run('tmux', args, { env, cwd, input, timeoutMs })
    if (exitCode === 0 && !stderr) return stdout
    if (startError && !(await findProgram('tmux', env))) throw programMissing('tmux')
    if (noServer.test(stderr)) return null
    // The server exits with its last session, and may drop a client that connects just then.
    if (!serverWasExiting.test(stderr) || tries === maxTries) {
      const output = timedOut ? `no answer on ${socket}` : stderr.trim()
      throw new Refusal('conflict', 'tmux_failed', { output })
    }
    await delay(50 * tries)
  }
}

/** For `catch`: gives null when tmux failed in that way, and throws anything else again. */
export function tolerating(complaint: RegExp): (error: unknown) => null {
  return (error) => {
    if (error instanceof Refusal && complaint.test(String(error.text.params.output))) return null
    throw error
  }
}
