import { createInterface } from 'node:readline/promises'
import { printable, UsageError } from './output.ts'

/** In a script, the command itself is the confirmation. */
export async function confirm(question: string): Promise<void> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return
  const terminal = createInterface({ input: process.stdin, output: process.stdout })
  const answer = await terminal
    .question(`${printable(question)} [y/N] `)
    .catch(() => '')
    .finally(() => terminal.close())
  if (!/^y(es)?$/i.test(answer.trim())) throw new UsageError('not_confirmed', 'Nothing was done.')
}
