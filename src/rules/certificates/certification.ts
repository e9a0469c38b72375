import { followAmendments } from '../amendments/amendments.ts'
import { keepCheckpoint } from '../amendments/checkpoints.ts'
import { causeGone, raiseAsk } from '../asks/lifecycle.ts'
import { record } from '../change.ts'
import { handToGoal } from '../goals/integration.ts'
import { goesToGoal } from '../goals/membership.ts'
import { queueMessage, tellFromVigie, withdrawPointless } from '../messages/queue.ts'
import type { Policy } from '../policy.ts'
import { publish } from '../prs/linking.ts'
import { offerPr, refreshMergeAsks } from '../prs/merge-ask.ts'
import { isOwnBranch, isUnmerged, type Pr, shortHash } from '../prs/pr.ts'
import { acceptResult } from '../tasks/ending.ts'
import { wasDone } from '../tasks/reopening.ts'
import { subtaskFinished } from '../tasks/subtasks.ts'
import { activeAt, type Task, type TaskChange } from '../tasks/task.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import { type Certificate, certify } from './certifier.ts'
import type { Evidence } from './check.ts'
import { reviewUnlessOffered } from './review-ask.ts'

export function beginCertification(change: TaskChange): void {
  const task = change.unit
  Object.assign(task, { round: task.round + 1, certifying: true, certificate: null })
  causeGone(change, 'refusals', text('ended_finished_again'))
  change.effects.add('certify')
}

function failures({ checks }: Certificate): Text[] {
  return checks
    .filter(({ result }) => result === 'failed')
    .map(({ name, detail, output }) => text('check_failed', { name, detail, output: output ? `\n${output}` : '' }))
}

function refusalMessage(certificate: Certificate): Text {
  return text('tell_refused', { failures: failures(certificate) })
}

function refuse(change: TaskChange, certificate: Certificate): void {
  const task = change.unit
  task.finish = null
  task.refusals += 1
  const details = text('list', { items: failures(certificate) })
  record(change, text('journal_refused'), details)
  const isLast = task.refusals >= change.policy.refusalsInARow
  // After the last refusal the agent is not woken: it would only go round again.
  tellFromVigie(change, { purpose: 'verdict', body: refusalMessage(certificate), wakes: !isLast })
  if (!isLast) return
  keepCheckpoint(change, text('journal_refused'))
  const title = text('ask_refused', { count: task.refusals })
  raiseAsk(change, { kind: 'blocked', ref: 'refusals', cause: { type: 'refusals' }, title, text: details })
}

/** Certified means ready for a person: by a PR if it can be, else by a review, unless all is merged already. */
function handOver(change: TaskChange, certificate: Certificate, isMerged: boolean, forge: Pr['forge'] | null): void {
  const task = change.unit
  if (goesToGoal(task)) return handToGoal(change, task)
  // An agent may have pushed its work under another name.
  const own = task.prs.filter((pr) => isOwnBranch(task, pr) || (pr.hosted && pr.head === certificate.commit))
  const live = own.find((pr) => isUnmerged(pr) && isOwnBranch(task, pr)) ?? own.find(isUnmerged)
  const settledAsItIs = own.findLast(
    (pr) => pr.hosted && !isUnmerged(pr) && [pr.head, pr.hosted.held].includes(certificate.commit),
  )
  const hasUnmergedWork = certificate.commits.length > 0 && settledAsItIs?.state !== 'merged'
  if (hasUnmergedWork && (live || (forge && !settledAsItIs))) {
    if ((live?.forge ?? forge) === 'local') offerPr(change, certificate)
    else if (live?.head !== certificate.commit) publish(change)
  } else if (!hasUnmergedWork && (isMerged || hasOnlyMergedWork(task, certificate)))
    acceptResult(change, text('why_already_merged'))
  reviewUnlessOffered(change)
}

function hasOnlyMergedWork({ prs, files }: Task, { commit }: Certificate): boolean {
  return prs.some(({ hosted, state, head }) => hosted && state === 'merged' && (head === commit || files.length === 0))
}

/** The certificate and the move to review are one change, so nothing can come between them. */
export function evidenceGathered(
  change: TaskChange,
  round: number,
  evidence: Evidence,
  opensPr: boolean,
  forge: Pr['forge'] = 'local',
): void {
  const task = change.unit
  if (!task.certifying || task.round !== round) return
  if (task.parent) return subtaskFinished(change, evidence)
  followAmendments(change)
  const certificate = certify(evidence, task, change.now)
  // What kept `verify` from running has been mended since, so there is nothing to refuse yet.
  if (!certificate.verified && certificate.checks.every(({ result }) => result !== 'failed'))
    return beginCertification(change)
  Object.assign(task, { certifying: false, certificate, head: certificate.commit ?? task.head })
  if (!certificate.verified) {
    refuse(change, certificate)
    refreshMergeAsks(change)
    return
  }
  task.refusals = 0
  record(change, text('journal_certified'), text('list', { items: certificate.checks.map(({ detail }) => detail) }))
  const verdict = goesToGoal(task)
    ? { body: text('tell_certified_in_goal'), wakes: false }
    : { body: text('tell_certified') }
  tellFromVigie(change, { purpose: 'verdict', ...verdict })
  handOver(change, certificate, evidence.branch?.merged ?? false, opensPr && !task.goal ? forge : null)
  refreshMergeAsks(change)
  change.effects.add('read_branch')
}

/** A person's answer to too many refusals: the next attempt, with their advice if they gave some. */
export function retryCertification(change: TaskChange, advice: string | null): void {
  change.unit.attempt += 1
  change.unit.refusals = 0
  if (advice === null) tellFromVigie(change, { purpose: 'nudge', body: text('tell_fix_and_finish') })
  else queueMessage(change, { purpose: 'words', body: verbatim(advice) })
}

/** A commit after the certificate voids it. On a done task it counts only once a person has reopened it. */
export function headRead(change: TaskChange, head: string, isMerged: boolean): void {
  const task = change.unit
  const hasMoved = task.head !== null && task.head !== head
  task.head = head
  if (task.ending) return
  if (!hasMoved) {
    const awaitsReview = task.certificate?.verified && !task.publishing && !task.accepted && !task.prs.some(isUnmerged)
    if (awaitsReview && isMerged && !task.goal?.integrating) acceptResult(change, text('why_already_merged'))
    return
  }
  if (!task.certificate?.verified && !wasDone(task)) return
  voidCertificate(change, head)
}

export function voidCertificate(change: TaskChange, laterCommit: string): void {
  const why = text('voided_by_commit', { commit: shortHash(laterCommit) })
  Object.assign(change.unit, { certificate: null, accepted: null, revisit: null })
  withdrawPointless(change, text('withdrawn_certificate_void'), ({ purpose }) => purpose === 'verdict')
  record(change, text('journal_voided'), why)
  causeGone(change, 'review', why)
  refreshMergeAsks(change)
}

/** A voided certificate is made again once the turn is over; for an agent with no turns, once it is quiet. */
export function recertifyAt(task: Task, policy: Policy): number | null {
  if (task.parent) return null
  if (!task.finish || task.certificate || task.certifying || task.accepted || task.ending || task.turn.open) return null
  const isQuietEnough = task.traits.transcript || task.session.phase === 'closed'
  return isQuietEnough ? 0 : activeAt(task) + policy.idleAfterMs
}
