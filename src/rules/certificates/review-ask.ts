import { raiseAsk } from '../asks/lifecycle.ts'
import { shortHash } from '../prs/pr.ts'
import type { Task, TaskChange } from '../tasks/task.ts'
import { type Text, text, verbatim } from '../text/text.ts'

function reviewTitle({ files, certificate, prs }: Task): Text {
  const draft = prs.find(({ state }) => state === 'draft')?.hosted
  if (draft) return text('ask_review_draft', { number: String(draft.number) })
  const { tickets = [], commits = [] } = certificate ?? {}
  if (tickets.length > 0) return text('ask_review_tickets', { count: tickets.length })
  if (commits.length > 0) return text('ask_review_commits', { count: commits.length })
  return text('ask_review_files', { count: files.length })
}

export function raiseReviewAsk(change: TaskChange): void {
  const { finish, files, certificate } = change.unit
  const items = [
    ...(certificate?.tickets ?? []).map(({ id, subject }) => verbatim(`${id} ${subject}`)),
    ...files.map(({ name, sha256 }) => verbatim(`${name} (${shortHash(sha256)})`)),
  ]
  raiseAsk(change, {
    kind: 'review',
    ref: 'result',
    cause: { type: 'review' },
    title: reviewTitle(change.unit),
    text: text('ask_result_text', { summary: finish?.summary ?? '', items }),
  })
}

/** A certified result waits for a person, so it needs an ask. An open PR has its own; a draft has none. */
export function reviewUnlessOffered(change: TaskChange): void {
  const { certificate, accepted, publishing, ending, prs } = change.unit
  if (!certificate?.verified || accepted || publishing || ending) return
  if (!prs.some(({ state }) => state === 'open')) raiseReviewAsk(change)
}
