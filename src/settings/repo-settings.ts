import { parseFile } from './parse-file.ts'
import { repoSchema } from './schemas.ts'

export interface RepoSettings {
  base: string | null
  setup: string | null
  verify: string | null
  openPr: boolean
  forge: 'auto' | 'local'
  guard: 'report' | 'hold' | null
  guarded: { merge: string[]; deploy: string[] }
}

/** Reads a repository's .vigie.yaml; `source` is null when it has none. */
export function parseRepoSettings(source: string | Uint8Array | null, fileName: string): RepoSettings {
  const { base, setup, verify, guard = null, ...rest } = parseFile(repoSchema, source ?? '', fileName)
  return { base: base || null, setup: setup || null, verify: verify || null, guard, ...rest }
}
