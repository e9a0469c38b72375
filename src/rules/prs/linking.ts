import { causeGone, openAsks, raiseAsk } from '../asks/lifecycle.ts'
import { reviewUnlessOffered } from '../certificates/review-ask.ts'
import { record } from '../change.ts'
import { isAbandoned, type Task, type TaskChange } from '../tasks/task.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import { noteTroubles } from './feedback.ts'
import { type HostedPrReading, keyOf, type PrKey } from './hosted.ts'
import { isUnmerged, type Pr } from './pr.ts'
import { prRead } from './prs.ts'

function findHosted({ prs }: Task, key: PrKey): Pr | undefined {
  return prs.find(({ hosted }) => hosted && keyOf(hosted) === keyOf(key))
}

/** The agent named this PR, or was seen to create it. It is linked once the forge has confirmed that it exists. */
export function claimPr(change: TaskChange, url: string, named: boolean): void {
  const task = change.unit
  if (task.goal) return
  if (task.claimedPrs.some((claim) => claim.url === url) || task.prs.some(({ hosted }) => hosted?.url === url)) return
  task.claimedPrs.push({ url, named, missing: false })
  change.effects.add('read_prs')
}

export function claimChecked({ unit }: TaskChange, url: string, exists: boolean): void {
  unit.claimedPrs = unit.claimedPrs.flatMap((claim) =>
    claim.url !== url ? [claim] : exists || !claim.named ? [] : [{ ...claim, missing: true }],
  )
}

/** A later milestone takes back what was wrongly named. */
export function dropMissingClaims({ unit }: TaskChange): void {
  unit.claimedPrs = unit.claimedPrs.filter(({ missing }) => !missing)
}

/** Replies overtake each other, so a reading counts from when it was asked for. A merge under way knows better. */
export function hostedPrRead(change: TaskChange, reading: HostedPrReading, askedAt: number): void {
  const pr = findHosted(change.unit, reading)
  if (!pr?.hosted || pr.state === 'merged' || pr.merging || pr.checkedAt > askedAt) return
  if (!isUnmerged(pr) && reading.state === 'closed') return
  if (pr.hosted.enqueued && !reading.enqueued && reading.state === 'open') record(change, text('journal_pr_dequeued'))
  if (reading.head === change.unit.head) pr.hosted.held = reading.head
  const { state, head, mergeCommit, base, branch: _, ...hosted } = reading
  // Leaving the queue by being merged is still the merge that was asked for.
  Object.assign(pr.hosted, hosted, state === 'merged' ? { enqueued: pr.hosted.enqueued } : {})
  pr.base = base
  if (!isUnmerged(pr)) {
    Object.assign(pr, { state: 'open', settledAt: null })
    causeGone(change, 'review', text('ended_pr_linked'))
  }
  prRead(change, pr.id, state === 'merged' ? { state, head, mergeCommit: mergeCommit ?? head } : { state, head })
  pr.checkedAt = askedAt
  noteTroubles(change, pr)
}

/** `repo` is the workspace's name for the PR's repository. One that a person unlinked stays so. */
export function linkPr(
  change: TaskChange,
  reading: HostedPrReading,
  repo: string,
  askedAt: number,
  byVigie = false,
): void {
  const task = change.unit
  if (task.unlinkedPrs.includes(keyOf(reading)) || isAbandoned(task)) return
  if (!findHosted(task, reading)) {
    const { state: _, head, mergeCommit, base, branch, ...found } = reading
    const hosted = { ...found, byVigie, held: null, examined: '', askedAbout: '', remarks: [], waiting: [], rounds: 0 }
    const times = { openedAt: change.now, checkedAt: askedAt, settledAt: null }
    const id = `${task.id}-pr${++task.prCount}`
    task.prs.push({
      id,
      forge: 'github',
      repo,
      branch,
      base,
      head,
      state: 'draft',
      ...times,
      mergeCommit,
      merging: null,
      hosted,
    })
    record(
      change,
      text(byVigie ? 'journal_hosted_pr_opened' : 'journal_pr_linked', { number: String(reading.number) }),
      verbatim(reading.url),
    )
    if (task.ending && (reading.state === 'open' || reading.state === 'draft')) task.ending = null
    if (reading.state === 'open') causeGone(change, 'review', text('ended_pr_linked'))
    if (reading.state === 'draft') reviewUnlessOffered(change)
  }
  hostedPrRead(change, reading, askedAt)
}

/** The last known states stay, and the task says since when. */
export function forgeUnreachable({ unit }: TaskChange, why: Text): void {
  unit.forgeProblem = why
}

/** The task is stale for as long as any of its PRs is. */
export function forgeReached({ unit }: TaskChange, askedAt: number): void {
  if (unit.prs.every((pr) => !pr.hosted || !isUnmerged(pr) || pr.checkedAt >= askedAt)) unit.forgeProblem = null
}

/** A certified commit is pushed, and gets a PR if the branch has none. */
export function publish(change: TaskChange): void {
  change.unit.publishing = true
  change.effects.add('publish')
}

export function published(change: TaskChange, commit: string, reading: HostedPrReading): void {
  const task = change.unit
  task.unlinkedPrs = task.unlinkedPrs.filter((key) => key !== keyOf(reading))
  if (task.certificate?.commit === commit) task.publishing = false
  causeGone(change, 'publish', text('ended_pr_linked'))
  linkPr(change, reading, task.repo ?? '', change.now, true)
  // It may have been found by its branch first, and the forge may be slow to show the push.
  const hosted = findHosted(task, reading)?.hosted
  if (hosted) Object.assign(hosted, { byVigie: true, held: commit })
  forgeReached(change, change.now)
  reviewUnlessOffered(change)
}

/** A person closed the ask about a failure to publish. */
export function giveUpPublishing(change: TaskChange): void {
  change.unit.publishing = false
  change.effects.add('read_prs')
  reviewUnlessOffered(change)
}

/** `isPassing`: Vigie goes on trying, and the ask closes by itself when that works. */
export function publishFailed(change: TaskChange, why: Text, isPassing: boolean): void {
  if (!change.unit.publishing) return
  change.unit.publishing = isPassing
  raiseAsk(change, {
    kind: 'blocked',
    ref: 'publish',
    cause: { type: 'publish' },
    title: text('ask_publish_failed', { why }),
    text: why,
  })
}

/** Only a certificate that stands is worth publishing. */
export function followPublishing(change: TaskChange): void {
  const task = change.unit
  if (task.certificate?.verified && !task.ending) return
  task.publishing = false
  if (openAsks(change, 'publish').some(({ spentFacts }) => spentFacts.length === 0))
    causeGone(change, 'publish', text('ended_result_changed'))
}
