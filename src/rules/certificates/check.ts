import type { Subtask } from '../tasks/task.ts'
import type { Text } from '../text/text.ts'
import type { TicketEvidence } from '../waves/ticket-checks.ts'

export interface BranchEvidence {
  head: string
  /** Not yet in the base. */
  commits: { hash: string; subject: string }[]
  /** The task made commits, and all are in the base. */
  merged: boolean
  /** Uncommitted paths, delivered files aside. */
  dirty: string[]
  onBranch: boolean
}

type VerifyEvidence =
  | { state: 'not_set' }
  | { state: 'not_run'; command: string }
  | { state: 'passed' | 'failed' | 'timed_out'; command: string; commit: string; output: string }

export interface SubtaskEvidence extends Subtask {
  branch: string
  path: string
  /** It has commits that the root's branch lacks. */
  unmerged: boolean
  dirty: boolean
}

/** What Vigie saw for itself. Nothing in it is the agent's claim. */
export interface Evidence {
  /** Every subtask below it, however deep. */
  subtasks?: SubtaskEvidence[]
  /** Null outside git. */
  branch: BranchEvidence | null
  files: { name: string; state: 'intact' | 'changed' | 'missing' }[]
  /** Only in a shared checkout: the tickets that are queued or committed. */
  tickets?: TicketEvidence[]
  verify: VerifyEvidence
  /** Why the rest could not be gathered. */
  problem: Text | null
}

export interface Check {
  name: 'evidence' | 'deliverable' | 'worktree' | 'files' | 'tickets' | 'amendments' | 'subtasks' | 'prs' | 'verify'
  result: 'passed' | 'failed' | 'skipped'
  /** For a failed check, ends with its remedy. */
  detail: Text
  output: string | null
}

export function check(name: Check['name'], result: Check['result'], detail: Text, output: string | null = null): Check {
  return { name, result, detail, output }
}
