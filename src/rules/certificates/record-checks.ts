import { missedAmendments, standingAmendments } from '../amendments/amendments.ts'
import { isOwnBranch, isUnmerged, shortHash } from '../prs/pr.ts'
import type { Task } from '../tasks/task.ts'
import { type Text, text } from '../text/text.ts'
import { type Check, check, type Evidence, type SubtaskEvidence } from './check.ts'

/** What the certifier reads from the task, in the very transaction that records its verdict. */
export type Records = Pick<Task, 'amendments' | 'finish' | 'subtasks' | 'prs' | 'claimedPrs' | 'workplace' | 'repo'>

function checksOf(name: Check['name'], failures: Text[], passed: Text): Check[] {
  return failures.length > 0 ? failures.map((detail) => check(name, 'failed', detail)) : [check(name, 'passed', passed)]
}

function amendments(task: Records): Check[] {
  const { length: count } = standingAmendments(task)
  const missed = missedAmendments(task)
  const failures = missed.length > 0 ? [text('check_amendments_missed', { numbers: missed.join(', ') })] : []
  return count === 0 ? [] : checksOf('amendments', failures, text('check_amendments_applied', { count }))
}

function subtaskFailure({ id, title, state, branch, path, unmerged, dirty }: SubtaskEvidence): Text[] {
  if (state === 'abandoned') return []
  if (state === 'open') return [text('check_subtask_open', { id, title })]
  if (dirty) return [text('check_subtask_dirty', { id, title, path })]
  return unmerged ? [text('check_subtask_unmerged', { id, title, branch })] : []
}

function subtasks(task: Records, { subtasks: seen = [] }: Evidence): Check[] {
  // One that was added or reopened after the evidence was gathered counts as unfinished.
  const late = task.subtasks.filter(
    ({ id, state }) => state !== 'abandoned' && !seen.some((one) => one.id === id && one.state === state),
  )
  const failures = [
    ...late.map(({ id, title }) => text('check_subtask_open', { id, title })),
    ...seen.filter(({ id }) => !late.some((one) => one.id === id)).flatMap(subtaskFailure),
  ]
  return task.subtasks.length === 0 ? [] : checksOf('subtasks', failures, text('check_subtasks_settled'))
}

/** A PR that Vigie opened is pushed after the certificate, so it may lag behind until then. */
function prs(task: Records, { branch }: Evidence): Check[] {
  const missing = task.claimedPrs.filter((claim) => claim.missing).map(({ url }) => text('check_pr_missing', { url }))
  const unmerged = task.prs.filter(isUnmerged)
  // Under another branch's name, a PR is known by its commits. The lower ones of a stack rightly lag.
  const workLeftOut = unmerged.some(({ head }) => head === branch?.head) ? [] : (branch?.commits ?? [])
  const lagging = unmerged.flatMap((pr) => {
    const mustHoldHead =
      pr.head !== branch?.head && (isOwnBranch(task, pr) || workLeftOut.some(({ hash }) => hash === pr.head))
    return pr.hosted && !pr.hosted.byVigie && mustHoldHead
      ? [text('check_pr_other_head', { url: pr.hosted.url, head: shortHash(pr.head) })]
      : []
  })
  const hasAny = missing.length > 0 || task.prs.some(({ hosted }) => hosted)
  return hasAny ? checksOf('prs', [...missing, ...lagging], text('check_prs_agree')) : []
}

export function recordChecks(task: Records, evidence: Evidence): Check[] {
  return [...amendments(task), ...subtasks(task, evidence), ...prs(task, evidence)]
}
