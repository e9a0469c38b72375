import { shortHash } from '../prs/pr.ts'
import { text, verbatim } from '../text/text.ts'
import { type TicketEvidence, ticketChecks } from '../waves/ticket-checks.ts'
import { type BranchEvidence, type Check, check, type Evidence } from './check.ts'
import { type Records, recordChecks } from './record-checks.ts'

export interface Certificate {
  verified: boolean
  at: number
  commit: string | null
  commits: BranchEvidence['commits']
  /** The heads that the task's PRs had. */
  prHeads: string[]
  /** In a shared checkout, it is bound to these instead of a commit. */
  tickets?: Omit<TicketEvidence, 'changed'>[]
  checks: Check[]
}

function deliverable({ branch, files, tickets }: Evidence, { prs }: Records): Check {
  if (tickets?.length) return check('deliverable', 'passed', text('check_tickets', { count: tickets.length }))
  if (branch?.commits.length)
    return check('deliverable', 'passed', text('check_commits', { count: branch.commits.length }))
  if (branch?.merged) return check('deliverable', 'passed', text('check_already_merged'))
  if (prs.some(({ hosted, state }) => hosted && state !== 'closed'))
    return check('deliverable', 'passed', text('check_has_pr'))
  if (files.length > 0) return check('deliverable', 'passed', text('check_files_delivered', { count: files.length }))
  return check('deliverable', 'failed', text(tickets ? 'check_no_ticket' : 'check_no_deliverable'))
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
  if (branch && run.commit !== branch.head) return check('verify', 'failed', text('check_verify_other_commit', params))
  return check('verify', 'passed', text('check_verify_passed', params), run.output)
}

function checksBeforeVerify(evidence: Evidence, records: Records): Check[] {
  return [
    deliverable(evidence, records),
    ...worktree(evidence),
    ...files(evidence),
    ...ticketChecks(evidence),
    ...recordChecks(records, evidence),
  ]
}

/** `verify` may take half an hour, so it is not run for work that is refused anyway. */
export function isWorthVerifying(evidence: Evidence, records: Records): boolean {
  return checksBeforeVerify(evidence, records).every(({ result }) => result === 'passed')
}

export function certify(evidence: Evidence, records: Records, now: number): Certificate {
  const checks = evidence.problem
    ? [check('evidence', 'failed', evidence.problem)]
    : [...checksBeforeVerify(evidence, records), verify(evidence)]
  return {
    verified: checks.every(({ result }) => result !== 'failed') && evidence.verify.state !== 'not_run',
    at: now,
    commit: evidence.branch?.head ?? null,
    commits: evidence.branch?.commits ?? [],
    prHeads: records.prs.map(({ head }) => head),
    tickets: evidence.tickets?.map(({ changed, ...ticket }) => ticket),
    checks,
  }
}
