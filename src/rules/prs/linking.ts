import { causeGone, openAsks, raiseAsk } from '../asks/lifecycle.ts'
import { record } from '../change.ts'
import type { Task, TaskChange } from '../tasks/task.ts'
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

export function hostedPrRead(change: TaskChange, reading: HostedPrReading): void {
  const pr = findHosted(change.unit, reading)
  if (!pr?.hosted || pr.state === 'merged') return
  const { state, head, mergeCommit, base, branch: _, ...hosted } = reading
  // Leaving the queue by being merged is still the merge that was asked for.
  Object.assign(pr.hosted, hosted, state === 'merged' ? { enqueued: pr.hosted.enqueued } : {})
  Object.assign(pr, { base, checkedAt: change.now })
  if (!isUnmerged(pr)) {
    if (state === 'closed') return
    Object.assign(pr, { state: 'open', settledAt: null })
  }
  prRead(change, pr.id, state === 'merged' ? { state, head, mergeCommit: mergeCommit ?? head } : { state, head })
  noteTroubles(change, pr)
}

/** `repo` is the workspace's name for the PR's repository. One that a person unlinked stays so. */
export function linkPr(change: TaskChange, reading: HostedPrReading, repo: string, byVigie = false): void {
  const task = change.unit
  if (task.unlinkedPrs.includes(keyOf(reading)) || task.ending?.kind === 'abandoned') return
  if (!findHosted(task, reading)) {
    const { state: _, head, mergeCommit, base, branch, ...found } = reading
    const hosted = { ...found, byVigie, examined: '', askedAbout: '', remarks: [], waiting: [], rounds: 0 }
    const times = { openedAt: change.now, checkedAt: change.now, settledAt: null }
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
    if (reading.state === 'open' || reading.state === 'draft') causeGone(change, 'review', text('ended_pr_linked'))
  }
  hostedPrRead(change, reading)
}

/** The last known states stay, and the task says since when. */
export function forgeUnreachable({ unit }: TaskChange, why: Text): void {
  unit.forgeProblem = why
}

export function forgeReached({ unit }: TaskChange): void {
  unit.forgeProblem = null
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
  linkPr(change, reading, task.repo ?? '', true)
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
