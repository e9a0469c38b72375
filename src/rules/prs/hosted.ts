/** A PR or an issue on a hosted forge. `repo` is `host/owner/name`, in lower case. */
export interface PrKey {
  repo: string
  number: number
}

export interface HostedPrReading extends PrKey {
  url: string
  title: string
  state: 'open' | 'draft' | 'merged' | 'closed'
  head: string
  branch: string
  /** The repository that holds the branch; null once a fork has been deleted. */
  source: string | null
  base: string
  mergeCommit: string | null
  /** In a merge queue, which is not merged. */
  enqueued: boolean
  checks: 'none' | 'pending' | 'passing' | 'failing'
  /** Null while the forge has not worked it out. */
  conflicts: boolean | null
  /** Changes whenever a review or a comment is added, so that they are read only then. */
  discussion: string
}

/** Something said about a PR that its agent should act on. `id` is the same at every reading. */
export type PrRemark =
  | { kind: 'check'; id: string; name: string; log: string }
  | { kind: 'comment'; id: string; author: string; body: string; path: string | null; line: number | null }

export function keyOf({ repo, number }: PrKey): string {
  return `${repo}#${number}`
}
