import { spawn } from '@lydell/node-pty'
import { expect, onTestFinished } from 'vitest'

/** A program in a real terminal, which is ended with the test. */
export function inTerminal([program, ...args]: string[], options: { env: Record<string, string>; cwd: string }) {
  const pty = spawn(program, args, { ...options, name: 'xterm-256color', cols: 200, rows: 40 })
  let output = ''
  let isRunning = true
  pty.onData((chunk) => (output += chunk))
  const exited = new Promise<number>((resolve) => pty.onExit(({ exitCode }) => resolve(exitCode))).finally(() => {
    isRunning = false
  })
  onTestFinished(() => void (isRunning && pty.kill('SIGKILL')))
  return {
    exited,
    output: () => output,
    type: (keys: string) => pty.write(keys),
    shows: (words: string) => expect.poll(() => output).toContain(words),
  }
}
