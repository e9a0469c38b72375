import { hasUnreadRemarks, remarksRead, remarksVersion } from '../../rules/goals/feedback.ts'
import { type Goal, type GoalPr, unmergedPrOf } from '../../rules/goals/goal.ts'
import { prRead } from '../../rules/goals/pr.ts'
import type { HostedPrReading } from '../../rules/prs/hosted.ts'
import { type Text, text } from '../../rules/text/text.ts'
import type { App } from '../app.ts'
import { forgeComplaint, ifForgeAnswers, nullIfRefused } from '../hosting.ts'
import { groupBy } from '../sensors/group-by.ts'
import { changeGoal, readGoal, unfinishedGoals } from './goals.ts'

interface Hosted {
  id: string
  key: NonNullable<GoalPr['hosted']>
}

function unreadable(app: App, id: string, why: Text): Promise<unknown> {
  return changeGoal(app, id, ({ unit }) => Object.assign(unit, { forgeProblem: why }))
}

/** If the forge does not give the remarks, the next reading asks again. */
async function applyReading(app: App, id: string, reading: HostedPrReading, askedAt: number): Promise<void> {
  await changeGoal(app, id, (change) => prRead(change, reading, askedAt))
  const goal = await readGoal(app, id)
  const version = goal.pr?.head === reading.head && hasUnreadRemarks(goal) ? remarksVersion(goal.pr) : null
  const remarks = version && (await ifForgeAnswers(app.hosted.remarks(reading)))
  if (version && remarks) await changeGoal(app, id, (change) => remarksRead(change, version, remarks))
}

/** The first failure stops a host's round. */
async function readHost(app: App, watched: Hosted[], askedAt: number): Promise<void> {
  for (let start = 0; start < watched.length; start += app.hosted.batchSize) {
    const batch = watched.slice(start, start + app.hosted.batchSize)
    const readings = await app.hosted
      .read(batch.map(({ key: { repo, number } }) => ({ repo, number })))
      .catch(forgeComplaint)
    if (!Array.isArray(readings)) {
      await Promise.all(watched.slice(start).map(({ id }) => unreadable(app, id, readings)))
      return
    }
    for (const [index, { id, key }] of batch.entries()) {
      const reading = readings[index]
      if (reading) await applyReading(app, id, reading, askedAt)
      else await unreadable(app, id, text('pr_not_readable', { url: key.url }))
    }
  }
}

async function readLocal(app: App, { id, root, branch, target }: Goal, pr: GoalPr, askedAt: number): Promise<void> {
  const reading = await app.forge.read({ repoPath: root, branch, base: target }, pr.head).catch(nullIfRefused)
  if (reading) await changeGoal(app, id, (change) => prRead(change, reading, askedAt))
}

/** Reads the goals' open PRs, the hosted ones in batches. */
export async function lookAtGoalPrs(
  app: App,
  isWanted: (pr: GoalPr, goal: Goal) => boolean = () => true,
): Promise<void> {
  const askedAt = app.clock.now()
  const hosted: Hosted[] = []
  for (const goal of await unfinishedGoals(app.store.db)) {
    const pr = unmergedPrOf(goal)
    if (!pr || goal.host !== app.host || !isWanted(pr, goal)) continue
    if (pr.hosted) hosted.push({ id: goal.id, key: pr.hosted })
    else await readLocal(app, goal, pr, askedAt)
  }
  await Promise.all(
    groupBy(hosted, ({ key }) => key.repo.split('/')[0] ?? '').map((some) => readHost(app, some, askedAt)),
  )
}
