import { readFile } from 'node:fs/promises'
import { text } from 'node:stream/consumers'
import { parse } from 'yaml'
import { UsageError } from './output.ts'

/** The server checks what it holds. */
export async function readGoalFile(file: string): Promise<Record<string, unknown>> {
  try {
    const terms = parse(file === '-' ? await text(process.stdin) : await readFile(file, 'utf8'))
    if (typeof terms === 'object' && terms !== null && !Array.isArray(terms)) return terms
    throw new Error('it must hold keys, such as `purpose` and `criteria`')
  } catch (error) {
    const [why] = (error instanceof Error ? error.message : String(error)).split('\n', 1)
    throw new UsageError('goal_file_unreadable', `${file} could not be read as a goal: ${why}`)
  }
}
