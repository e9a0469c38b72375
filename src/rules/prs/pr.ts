export interface Pr {
  id: string
  forge: 'local'
  repo: string
  branch: string
  base: string
  head: string
  state: 'open' | 'draft' | 'merged' | 'closed'
  openedAt: number
  /** When the forge was last read. */
  checkedAt: number
  settledAt: number | null
  mergeCommit: string | null
  /** The head that a person asked to merge, until the forge has answered. */
  merging: string | null
}

export function isUnmerged({ state }: Pr): boolean {
  return state === 'open' || state === 'draft'
}

export function shortHash(commit: string): string {
  return commit.slice(0, 8)
}

/** What a forge says of a PR. */
export type PrReading =
  | { state: 'open'; head: string }
  | { state: 'merged'; head: string; mergeCommit: string }
  | { state: 'closed'; head: string }
