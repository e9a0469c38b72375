import { raiseAsk } from '../asks/lifecycle.ts'
import type { Certificate } from '../certificates/certifier.ts'
import { record } from '../change.ts'
import type { Task, TaskChange } from '../tasks/task.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import { isOwnBranch, isUnmerged, type Pr, shortHash } from './pr.ts'
import { closeAsksOfReplacedPrs } from './replaced.ts'

export function isCertified(task: Task, pr: Pr): boolean {
  const { certificate } = task
  if (!certificate?.verified) return false
  return isOwnBranch(task, pr) ? certificate.commit === pr.head : certificate.prHeads.includes(pr.head)
}

function mergeTitle(task: Task, pr: Pr): Text {
  const { hosted } = pr
  const count = isCertified(task, pr) ? (task.certificate?.commits.length ?? 0) : 0
  const params = { base: pr.base, head: shortHash(pr.head), count }
  if (!hosted) return text(count > 0 ? 'ask_merge' : 'ask_merge_uncertified', params)
  const state = hosted.conflicts
    ? text('pr_has_conflicts')
    : hosted.checks === 'failing'
      ? text('pr_checks_failing')
      : ''
  return text(isCertified(task, pr) ? 'ask_merge_pr' : 'ask_merge_pr_uncertified', {
    ...params,
    number: String(hosted.number),
    state,
  })
}

/** Each open PR has its ask, which names the head and says whether the certificate covers it. */
export function refreshMergeAsks(change: TaskChange): void {
  const task = change.unit
  if (task.ending) return
  closeAsksOfReplacedPrs(change)
  for (const pr of task.prs.filter(({ state, merging, hosted }) => state === 'open' && !merging && !hosted?.enqueued)) {
    const commits = isCertified(task, pr) && isOwnBranch(task, pr) ? (task.certificate?.commits ?? []) : []

    raiseAsk(change, {
      kind: 'merge',
      ref: pr.id,
      cause: { type: 'pr', pr: pr.id },
      title: mergeTitle(task, pr),
      text: text('ask_result_text', {
        summary: task.finish?.summary ?? '',
        items: commits.map(({ hash, subject }) => verbatim(`${shortHash(hash)} ${subject}`)),
      }),
    })
  }
}

/** On the local forge the certified branch is the PR. */
export function offerPr(change: TaskChange, { commit }: Certificate): void {
  const task = change.unit
  const { branch, base } = task.workplace
  if (!commit || !branch || !base) return
  const existing = task.prs.find((pr) => isUnmerged(pr) && pr.branch === branch)
  if (existing) Object.assign(existing, { state: 'open', head: commit, checkedAt: change.now })
  else {
    const times = { openedAt: change.now, checkedAt: change.now, settledAt: null }
    const address = {
      id: `${task.id}-pr${++task.prCount}`,
      forge: 'local',
      repo: task.repo ?? '',
      branch,
      base,
    } as const
    task.prs.push({ ...address, ...times, head: commit, state: 'open', mergeCommit: null, merging: null, hosted: null })
    record(change, text('journal_pr_opened', { branch, base }))
  }
  refreshMergeAsks(change)
}
