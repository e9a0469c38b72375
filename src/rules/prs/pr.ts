import type { Task } from '../tasks/task.ts'
import type { Text } from '../text/text.ts'
import type { HostedPrReading } from './hosted.ts'

/** What is wrong with a PR, on its way to the agent. */
export interface Troubles {
  /** The causes already noted. Each goes to the agent once. */
  remarks: string[]
  waiting: { id: string; words: Text }[]
  rounds: number
  /** The waiting causes that a person has been asked about. */
  askedAbout: string
}

/** What only a hosted forge knows of a PR, and what has been done about it. */
export interface HostedPr
  extends Troubles,
    Omit<HostedPrReading, 'state' | 'head' | 'branch' | 'base' | 'mergeCommit'> {
  /** Vigie opened it, and so pushes each certified commit. */
  byVigie: boolean
  /** The last head of the task's branch that it was seen to hold. Others may have pushed on top of it since. */
  held: string | null
  /** The state of the PR at which its remarks were last read. */
  examined: string
}

export interface Pr {
  id: string
  forge: 'local' | 'github'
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
  hosted: HostedPr | null
  /** On the local forge: the conflicts that its merges met. */
  local?: Troubles
}

export function isUnmerged({ state }: Pr): boolean {
  return state === 'open' || state === 'draft'
}

export function unmergedPr({ prs }: Task, id: string): Pr | undefined {
  return prs.find((pr) => pr.id === id && isUnmerged(pr))
}

export function isOwnBranch({ repo, workplace }: Pick<Task, 'repo' | 'workplace'>, pr: Pr): boolean {
  return pr.branch === workplace.branch && pr.repo === (repo ?? '')
}

export function shortHash(commit: string): string {
  return commit.slice(0, 8)
}

/** What a forge says of a PR. */
export type PrReading =
  | { state: 'open' | 'draft'; head: string }
  | { state: 'merged'; head: string; mergeCommit: string }
  | { state: 'closed'; head: string }
