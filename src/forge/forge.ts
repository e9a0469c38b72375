import type { PrReading } from '../rules/prs/pr.ts'
import type { Text } from '../rules/text/text.ts'

export type { PrReading }

export interface PrAddress {
  /** The repository's folder on this host. */
  repoPath: string
  branch: string
  base: string
}

export type MergeOutcome = { merged: true; commit: string } | { merged: false; why: Text }

/** Where pull requests live. */
export interface Forge {
  /** `lastHead` is the head last read: it tells a branch deleted after its merge from one thrown away. */
  read(pr: PrAddress, lastHead: string): Promise<PrReading>
  /**
   * Merges exactly `head`, and refuses if the branch has moved. Must be safe to repeat after a crash at any
   * point: work that is already merged is reported as merged. Must never touch uncommitted work.
   */
  merge(pr: PrAddress, head: string, title: string): Promise<MergeOutcome>
}
