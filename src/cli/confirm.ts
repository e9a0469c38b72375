import { createInterface } from 'node:readline/promises'
import { printable, UsageError } from './output.ts'

export function isAtTerminal(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY
}

/** Ctrl+C and Ctrl+D say no, whatever Enter alone says. */
export async function saysYes(question: string, byDefault: 'y' | 'n'): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout })
  const answer = await terminal
    .question(`${printable(question)} ${byDefault === 'y' ? '[Y/n]' : '[y/N]'} `)
    .catch(() => 'n')
    .finally(() => terminal.close())
  return /^y(es)?$/i.test(answer.trim() || byDefault)
}

/** In a script, the command itself is the confirmation. */
export async function confirm(question: string): Promise<void> {
  if (isAtTerminal() && !(await saysYes(question, 'n'))) throw new UsageError('not_confirmed', 'Nothing was done.')
}
