import { shortHash } from '../prs/pr.ts'
import { type Text, text, verbatim } from '../text/text.ts'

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

/** What Vigie saw for itself. Nothing in it is the agent's claim. */
export interface Evidence {
  /** Null outside git. */
  branch: BranchEvidence | null
  files: { name: string; state: 'intact' | 'changed' | 'missing' }[]
  verify: VerifyEvidence
  /** Why the rest could not be gathered. */
  problem: Text | null
}

interface Check {
  name: 'evidence' | 'deliverable' | 'worktree' | 'files' | 'verify'
  result: 'passed' | 'failed' | 'skipped'
  /** For a failed check, ends with its remedy. */
  detail: Text
  output: string | null
}

export interface Certificate {
  verified: boolean
  at: number
  commit: string | null
  commits: BranchEvidence['commits']
  checks: Check[]
}

function check(name: Check['name'], result: Check['result'], detail: Text, output: string | null = null): Check {
  return { name, result, detail, output }
}

function deliverable({ branch, files }: Evidence): Check {
  if (branch?.commits.length)
    return check('deliverable', 'passed', text('check_commits', { count: branch.commits.length }))
  if (branch?.merged) return check('deliverable', 'passed', text('check_already_merged'))
  if (files.length > 0) return check('deliverable', 'passed', text('check_files_delivered', { count: files.length }))
  return check('deliverable', 'failed', text('check_no_deliverable'))
}

function worktree({ branch }: Evidence): Check[] {
  if (!branch) return []
  if (!branch.onBranch) return [check('worktree', 'failed', text('check_off_branch'))]
  if (branch.dirty.length === 0) return [check('worktree', 'passed', text('check_clean'))]
  return [check('worktree', 'failed', text('check_dirty', { paths: verbatim(branch.dirty.join(', ')) }))]
}

function files(evidence: Evidence): Check[] {
  if (evidence.files.length === 0) return []
  const broken = evidence.files.filter(({ state }) => state !== 'intact').map(({ name }) => name)
  if (broken.length === 0) return [check('files', 'passed', text('check_files_intact'))]
  return [check('files', 'failed', text('check_files_changed', { names: verbatim(broken.join(', ')) }))]
}

function verify({ verify: run, branch }: Evidence): Check {
  if (run.state === 'not_set') return check('verify', 'skipped', text('check_no_verify'))
  if (run.state === 'not_run') return check('verify', 'skipped', text('check_verify_not_run', { command: run.command }))
  const params = { command: run.command, commit: shortHash(run.commit) }
  if (run.state !== 'passed') return check('verify', 'failed', text(`check_verify_${run.state}`, params), run.output)
  if (run.commit !== branch?.head) return check('verify', 'failed', text('check_verify_other_commit', params))
  return check('verify', 'passed', text('check_verify_passed', params), run.output)
}

/** `verify` may take half an hour, so it is not run for work that is refused anyway. */
export function isWorthVerifying(evidence: Evidence): boolean {
  return [deliverable(evidence), ...worktree(evidence), ...files(evidence)].every(({ result }) => result === 'passed')
}

export function certify(evidence: Evidence, now: number): Certificate {
  const checks = evidence.problem
    ? [check('evidence', 'failed', evidence.problem)]
    : [deliverable(evidence), ...worktree(evidence), ...files(evidence), verify(evidence)]
  return {
    verified: checks.every(({ result }) => result !== 'failed') && evidence.verify.state !== 'not_run',
    at: now,
    commit: evidence.branch?.head ?? null,
    commits: evidence.branch?.commits ?? [],
    checks,
  }
}
