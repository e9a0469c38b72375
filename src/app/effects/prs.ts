import { ForgeUnavailable, type HostedMerge } from '../../forge/hosted.ts'
import { hasUnreadRemarks, remarksRead, remarksVersion } from '../../rules/prs/feedback.ts'
import { forgeUnreachable, published, publishFailed } from '../../rules/prs/linking.ts'
import { isOwnBranch, isUnmerged, type Pr, shortHash } from '../../rules/prs/pr.ts'
import { mergeEnqueued, mergeMade, mergeRefused } from '../../rules/prs/prs.ts'
import { Refusal } from '../../rules/refusal.ts'
import type { Task } from '../../rules/tasks/task.ts'
import { text } from '../../rules/text/text.ts'
import { inWords } from '../../rules/text/words.ts'
import type { EffectOutcome } from '../../store/job-queue.ts'
import type { App } from '../app.ts'
import { changeTask } from '../decide.ts'
import { forgeComplaint, ifForgeAnswers, placeOf, refreshBase } from '../hosting.ts'
import { readTask } from '../read-task.ts'
import { addressOf } from '../sensors/branches.ts'
import { lookAtPrs } from '../sensors/hosted-prs.ts'

/** GitHub refuses a longer description. */
const PR_SUMMARY_CHARACTERS = 50_000

export function atNextRound(app: App): EffectOutcome {
  return { againInMs: app.settings.timings.prsEveryMs }
}

async function askForge(app: App, task: Task, pr: Pr, head: string): Promise<HostedMerge> {
  if (pr.hosted) return app.hosted.merge(pr.hosted, head)
  const outcome = await app.forge.merge(await addressOf(app, task, pr), head, task.title)
  return outcome.merged ? { result: 'merged', commit: outcome.commit } : { result: 'refused', why: outcome.why }
}

/** A merge that the forge could not be asked for is offered again, never tried later behind the person's back. */
export async function merge(app: App, id: string): Promise<void> {
  const task = await readTask(app, id)
  for (const pr of task.prs) {
    const head = pr.merging
    if (head === null) continue
    const outcome = await askForge(app, task, pr, head).catch(
      (error): HostedMerge => ({ result: 'refused', why: forgeComplaint(error) }),
    )
    const { root } = task.workplace
    if (outcome.result === 'merged' && pr.hosted && root && pr.repo === task.repo) await refreshBase(app, root, pr.base)
    await changeTask(app, id, (change) => {
      if (outcome.result === 'merged') mergeMade(change, pr.id, head, outcome.commit)
      else if (outcome.result === 'enqueued') mergeEnqueued(change, pr.id)
      else mergeRefused(change, pr.id, outcome.why)
    })
  }
}

function prBody({ finish, certificate, issue }: Task): string {
  const body = text('pr_body', {
    summary: finish?.summary.slice(0, PR_SUMMARY_CHARACTERS) ?? '',
    closes: issue ? text('pr_body_closes', { url: issue }) : '',
    commit: shortHash(certificate?.commit ?? ''),
    checks: certificate?.checks.map(({ detail }) => detail) ?? [],
  })
  return inWords(body)
}

export async function publish(app: App, id: string): Promise<EffectOutcome> {
  const task = await readTask(app, id)
  const { root, branch, base } = task.workplace
  const commit = task.certificate?.commit
  if (!task.publishing || !commit || !root || !branch || !base) return
  try {
    const place = await placeOf(app, root)
    if (!place) throw new Refusal('conflict', 'publish_no_remote')
    await app.hosted.push(root, place, branch, commit)
    const existing = task.prs.find((pr) => isUnmerged(pr) && isOwnBranch(task, pr))
    const reading = await app.hosted.open(place, {
      branch,
      base: existing?.base ?? base,
      title: task.title,
      body: prBody(task),
    })
    await changeTask(app, id, (change) => published(change, commit, reading))
  } catch (error) {
    const isPassing = error instanceof ForgeUnavailable
    const why = forgeComplaint(error)
    // Nobody can do anything about a rate limit, so nobody is asked.
    const isLimit = isPassing && error.retryAt !== null
    await changeTask(app, id, (change) =>
      isLimit ? forgeUnreachable(change, why) : publishFailed(change, why, isPassing),
    )
    if (isPassing) return atNextRound(app)
  }
}

export async function readPrs(app: App, id: string): Promise<EffectOutcome> {
  const why = await lookAtPrs(app, id)
  const hasUncheckedClaim = (await readTask(app, id)).claimedPrs.some(({ missing }) => !missing)
  return why && hasUncheckedClaim ? atNextRound(app) : undefined
}

/** If the forge does not answer, the next reading of the PR asks for this again. */
export async function readRemarks(app: App, id: string): Promise<void> {
  for (const pr of (await readTask(app, id)).prs.filter(hasUnreadRemarks)) {
    const { hosted, head, state, branch, base, mergeCommit } = pr
    const remarks =
      hosted && (await ifForgeAnswers(app.hosted.remarks({ ...hosted, head, state, branch, base, mergeCommit })))
    if (remarks) await changeTask(app, id, (change) => remarksRead(change, pr.id, remarksVersion(pr), remarks))
  }
}
