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
  checkout: 'worktree' | 'shared'
  check: string | null
  validate: boolean
  sharedFiles: string[]
  ledger: string | null
  /** The file that pins each repository, by its name. */
  pins: Record<string, string>
  changePrefix: string
}

/** Reads a repository's .vigie.yaml; `source` is null when it has none. */
export function parseRepoSettings(source: string | Uint8Array | null, fileName: string): RepoSettings {
  const {
    base,
    setup,
    verify,
    check,
    guard = null,
    ledger = null,
    ...rest
  } = parseFile(repoSchema, source ?? '', fileName)
  return {
    base: base || null,
    setup: setup || null,
    verify: verify || null,
    check: check || null,
    guard,
    ledger,
    ...rest,
  }
}
