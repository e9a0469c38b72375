import { raiseAsk } from '../asks/lifecycle.ts'
import type { Certificate } from '../certificates/certifier.ts'
import { record } from '../change.ts'
import type { Task, TaskChange } from '../tasks/task.ts'
import { text, verbatim } from '../text/text.ts'
import { isUnmerged, type Pr, shortHash } from './pr.ts'

export function isCertified({ certificate }: Task, pr: Pr): boolean {
  return certificate?.verified === true && certificate.commit === pr.head
}

/** Each open PR has its ask, which names the head and says whether the certificate covers it. */
export function refreshMergeAsks(change: TaskChange): void {
  const task = change.unit
  for (const pr of task.prs.filter(({ state, merging }) => state === 'open' && !merging)) {
    const commits = isCertified(task, pr) ? (task.certificate?.commits ?? []) : []
    const params = { base: pr.base, head: shortHash(pr.head), count: commits.length }
    raiseAsk(change, {
      kind: 'merge',
      ref: pr.id,
      cause: { type: 'pr', pr: pr.id },
      title: text(commits.length > 0 ? 'ask_merge' : 'ask_merge_uncertified', params),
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
    const address = { id: `${task.id}-pr${task.round}`, forge: 'local', repo: task.repo ?? '', branch, base } as const
    task.prs.push({ ...address, ...times, head: commit, state: 'open', mergeCommit: null, merging: null })
    record(change, text('journal_pr_opened', { branch, base }))
  }
  refreshMergeAsks(change)
}
