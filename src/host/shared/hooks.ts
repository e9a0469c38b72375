import { access, constants, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Refusal } from '../../rules/refusal.ts'
import { type ShellResult, shellQuote } from '../shell.ts'

/** Runs a line of shell at the checkout's root. */
export type RunLine = (line: string) => Promise<ShellResult>

/** Null when the repository has no such hook. */
export async function runHook(
  folder: string,
  [name = '', ...args]: string[],
  run: RunLine,
): Promise<ShellResult | null> {
  const path = join(folder, name)
  const isThere = await access(path, constants.X_OK).then(
    () => true,
    () => false,
  )
  return isThere ? run([path, ...args].map(shellQuote).join(' ')) : null
}

/** As `git commit --message` cleans it. */
function tidied(message: string): string {
  const lines = message.split('\n').map((line) => line.trimEnd())
  return `${lines
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/^\n+|\n+$/g, '')}\n`
}

/**
 * The hooks that `git commit` runs before it commits, in its order. They are run from here because git would move the
 * branch before anyone could see what they had staged. Returns the message as they left it.
 */
export async function runCommitHooks(
  folder: string,
  message: string,
  messageFile: string,
  run: RunLine,
): Promise<{ message: string; hasRun: boolean }> {
  await writeFile(messageFile, tidied(message))
  let hasRun = false
  for (const words of [['pre-commit'], ['prepare-commit-msg', messageFile, 'message'], ['commit-msg', messageFile]]) {
    const result = await runHook(folder, words, run)
    if (result?.ok === false)
      throw new Refusal('conflict', 'wave_hook_failed', { hook: words[0] ?? '', output: result.output })
    hasRun ||= result !== null
  }
  return { message: tidied(await readFile(messageFile, 'utf8')), hasRun }
}
