import { ForgeUnavailable, type HostedMerge, type Place } from '../../forge/hosted.ts'
import { checkoutsOf } from '../../host/checkouts.ts'
import { branchHead, branchTips, isAncestor } from '../../host/refs.ts'
import { branchDiverged, landingRead, nothingToMerge } from '../../rules/goals/completion.ts'
import { type Goal, type GoalPr, isUnderWay, unmergedPrOf } from '../../rules/goals/goal.ts'
import { forgeRefused, mergeEnqueued, prClosed, prMerged, prOffered, publishFailed } from '../../rules/goals/pr.ts'
import { Refusal } from '../../rules/refusal.ts'
import { text } from '../../rules/text/text.ts'
import type { EffectOutcome } from '../../store/job-queue.ts'
import type { App } from '../app.ts'
import { forgeComplaint, placeOf } from '../hosting.ts'
import { changeGoal, changeGoalWithTasks, readGoal } from './goals.ts'
import { changesNothing, landingOf } from './landing.ts'
import { prBody } from './pr-body.ts'
import { lookAtGoalPrs } from './pr-sensor.ts'

/** Without the target as the forge has it, a merge made there would look unproven. */
async function readLanding(app: App, goal: Goal): Promise<void> {
  const place = await placeOf(app, goal.root)
  if (place) await app.hosted.fetchBase(goal.root, place, goal.target)
  const head = (await branchHead(goal.root, goal.branch)) ?? goal.head
  const landing = await landingOf(goal, head)
  await changeGoalWithTasks(app, goal.id, (change, tasks) => {
    if (change.unit.pr?.state === goal.pr?.state) landingRead(change, head, landing, tasks)
  })
}

/** Returns the forge's head of the branch, if others have pushed there what this commit has to merge first. */
async function pushOrFetch(app: App, { root, branch }: Goal, place: Place, commit: string): Promise<string | null> {
  try {
    await app.hosted.push(root, place, branch, commit)
    return null
  } catch (error) {
    if (!(error instanceof Refusal) || error.text.code !== 'github_push_diverged') throw error
    await app.hosted.fetchBase(root, { ...place, target: place.source }, branch)
    const theirs = (await branchTips(root, branch)).find(({ ref }) => ref === `refs/remotes/${place.remote}/${branch}`)
    if (!theirs) throw error
    return (await isAncestor(root, commit, theirs.commit)) ? null : theirs.commit
  }
}

async function publish(app: App, goal: Goal, commit: string): Promise<void> {
  const { id, root, branch, target: base, title } = goal
  if (await changesNothing(goal, commit)) return changeGoal(app, id, nothingToMerge)
  const place = await placeOf(app, root)
  let reading = null
  if (place) {
    const body = await prBody(goal, commit)
    const theirs = await pushOrFetch(app, goal, place, commit)
    if (theirs) return changeGoal(app, id, (change) => branchDiverged(change, commit, theirs))
    reading = await app.hosted.open(place, { branch, base, title, body })
    if (goal.pr?.hosted?.number === reading.number) await app.hosted.describe(reading, body)
  }
  const mergesAtOnce = goal.mainMerge === 'auto' && (await checkoutsOf(root, base)).length === 0
  await changeGoal(app, id, (change) => prOffered(change, commit, reading, mergesAtOnce))
}

async function askForge(app: App, goal: Goal, { hosted }: GoalPr, head: string): Promise<HostedMerge> {
  if (hosted) return app.hosted.merge(hosted, head)
  const outcome = await app.forge.merge(
    { repoPath: goal.root, branch: goal.branch, base: goal.target },
    head,
    goal.title,
  )
  return outcome.merged ? { result: 'merged', commit: outcome.commit } : { result: 'refused', why: outcome.why }
}

async function merge(app: App, goal: Goal, pr: GoalPr, head: string): Promise<void> {
  const outcome = await askForge(app, goal, pr, head).catch(
    (error): HostedMerge => ({ result: 'refused', why: forgeComplaint(error) }),
  )
  await changeGoal(app, goal.id, (change) => {
    if (outcome.result === 'merged') prMerged(change, head, outcome.commit)
    else if (outcome.result === 'enqueued') mergeEnqueued(change)
    else forgeRefused(change, outcome.why)
  })
  if (outcome.result === 'refused') await lookAtGoalPrs(app, (_, { id }) => id === goal.id)
}

async function close(app: App, goal: Goal, { hosted }: GoalPr): Promise<void> {
  const why = hosted && (await app.hosted.close(hosted).then(() => null, forgeComplaint))
  await changeGoal(app, goal.id, (change) =>
    why ? forgeRefused(change, why) : prClosed(change, text('ended_closed_in_vigie')),
  )
}

/** Does what the goal's PR is waiting for. Each step that leads to another asks for this effect again. */
export async function advancePr(app: App, id: string): Promise<EffectOutcome> {
  const goal = await readGoal(app, id)
  const pr = unmergedPrOf(goal)
  if (goal.ending) return
  if (pr?.merging) return void (await merge(app, goal, pr, pr.merging))
  if (pr?.closing) return void (await close(app, goal, pr))
  try {
    if (goal.pr?.state === 'merged' || goal.publishing) await readLanding(app, goal)
    const current = await readGoal(app, id)
    if (current.publishing && current.completion && isUnderWay(current))
      await publish(app, current, current.completion.commit)
  } catch (error) {
    const why = forgeComplaint(error)
    // Nobody can do anything about a rate limit, so nobody is asked.
    const isLimit = error instanceof ForgeUnavailable && error.retryAt !== null
    await changeGoal(app, id, (change) => {
      change.unit.forgeProblem = why
      if (!isLimit) publishFailed(change, why)
    })
    if (error instanceof ForgeUnavailable || !goal.publishing) return { againInMs: app.settings.timings.prsEveryMs }
  }
}
