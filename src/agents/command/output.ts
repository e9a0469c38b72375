import { readFile, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { unlessMissing } from '../../host/files.ts'
import type { SessionLink } from '../adapter.ts'

const KEPT_BYTES = 1024 * 1024
const READ_AT_MOST_BYTES = 64 * KEPT_BYTES
const BRACKETS_ON = '\x1b[?2004h'
const BRACKETS_OFF = '\x1b[?2004l'

export function outputFile({ folder }: SessionLink): string {
  return join(folder, 'output')
}

/** Whether the program has asked for pastes to be bracketed. tmux does not say before version 3.4. */
export async function takesBracketedPaste(session: SessionLink): Promise<boolean> {
  const file = outputFile(session)
  const size = (await unlessMissing(stat(file)))?.size ?? 0
  if (size === 0 || size > READ_AT_MOST_BYTES) return false
  const output = await readFile(file)
  return output.lastIndexOf(BRACKETS_ON) > output.lastIndexOf(BRACKETS_OFF)
}

/** Only the time of the output matters, and the paste mode, so the file need not grow. */
export async function trimOutput(session: SessionLink): Promise<void> {
  const file = outputFile(session)
  if (((await unlessMissing(stat(file)))?.size ?? 0) <= KEPT_BYTES) return
  await writeFile(file, (await takesBracketedPaste(session)) ? BRACKETS_ON : BRACKETS_OFF)
}
