import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type * as z from 'zod'
import { Refusal } from '../rules/refusal.ts'
import { parseFile } from './parse-file.ts'
import { workspaceSchema } from './schemas.ts'

type Written = z.output<typeof workspaceSchema>
type Timings = { [Name in keyof Written['timings'] as `${Name}Ms`]: number }

export type Settings = Omit<Written, 'timings'> & { timings: Timings }

/** Reads a home's config.yaml. Without one, every setting has its default. */
export async function loadSettings(home: string): Promise<Settings> {
  const file = join(home, 'config.yaml')
  const source = await readFile(file).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return ''
    throw new Refusal('invalid', 'settings_unreadable', { file, reason: error.code ?? error.message })
  })
  return parseSettings(source, file)
}

export function parseSettings(source: string | Uint8Array, fileName: string): Settings {
  const written = parseFile(workspaceSchema, source, fileName)
  const timings = Object.entries(written.timings).map(([name, ms]) => [`${name}Ms`, ms])
  return { ...written, timings: Object.fromEntries(timings) as Timings }
}
