import type { HostedPrReading, PrKey } from '../../rules/prs/hosted.ts'
import { claimChecked, forgeReached, forgeUnreachable, hostedPrRead, linkPr } from '../../rules/prs/linking.ts'
import { isOwnBranch, isUnmerged, type Pr } from '../../rules/prs/pr.ts'
import type { Task } from '../../rules/tasks/task.ts'
import { type Text, text } from '../../rules/text/text.ts'
import { dormantTasks } from '../../store/task-queries.ts'
import type { App } from '../app.ts'
import { changeTask } from '../decide.ts'
import { lookAtGoalPrs } from '../goals/pr-sensor.ts'
import { forgeComplaint, ifForgeAnswers, nullIfRefused, placeOf, refreshBase, repoHolding } from '../hosting.ts'
import { onEveryHost } from '../nodes/calls.ts'
import { readTask } from '../read-task.ts'
import { coalesced } from './coalesce.ts'
import { groupBy } from './group-by.ts'

interface Watched {
  task: Task
  pr: Pr
  key: NonNullable<Pr['hosted']>
}

interface Claim {
  url: string
  key: PrKey | null
}

function watchedPrs(tasks: Task[]): Watched[] {
  return tasks.flatMap((task) =>
    task.prs.flatMap((pr) => (pr.hosted && isUnmerged(pr) && !task.ending ? [{ task, pr, key: pr.hosted }] : [])),
  )
}

/** Before the merge is recorded, so that whatever follows from it sees the base as it now is. */
async function fetchIfMerged(app: App, { workplace: { root } }: Task, { state, base }: HostedPrReading): Promise<void> {
  if (state === 'merged' && root) await refreshBase(app, root, base)
}

/** They are all of one task, which is written once. */
async function applyReadings(
  app: App,
  read: (Watched & { reading: HostedPrReading | null })[],
  askedAt: number,
): Promise<void> {
  const task = read[0]?.task
  if (!task) return
  for (const { pr, reading } of read) if (reading && pr.repo === task.repo) await fetchIfMerged(app, task, reading)
  await changeTask(app, task.id, (change) => {
    for (const { pr, key, reading } of read) {
      if (reading) hostedPrRead(change, reading, askedAt)
      else if (change.unit.prs.some(({ id }) => id === pr.id))
        forgeUnreachable(change, text('pr_not_readable', { url: key.url }))
    }
    forgeReached(change, askedAt)
  })
}

/** The first failure stops a host's round. Returns that failure. */
async function readHost(app: App, watched: Watched[], askedAt: number): Promise<Text | null> {
  for (let start = 0; start < watched.length; start += app.hosted.batchSize) {
    const batch = watched.slice(start, start + app.hosted.batchSize)
    try {
      const readings = await app.hosted.read(batch.map(({ key: { repo, number } }) => ({ repo, number })))
      const read = batch.map((one, index) => ({ ...one, reading: readings[index] ?? null }))
      await Promise.all(groupBy(read, ({ task }) => task.id).map((ofTask) => applyReadings(app, ofTask, askedAt)))
    } catch (error) {
      const why = forgeComplaint(error)
      const unread = new Set(watched.slice(start).map(({ task }) => task.id))
      await Promise.all([...unread].map((id) => changeTask(app, id, (change) => forgeUnreachable(change, why))))
      return why
    }
  }
  return null
}

async function readPrs(app: App, tasks: Task[]): Promise<Text | null> {
  const askedAt = app.clock.now()
  const byHost = groupBy(watchedPrs(tasks), ({ key }) => key.repo.split('/')[0] ?? '')
  return (await Promise.all(byHost.map((watched) => readHost(app, watched, askedAt)))).find((why) => why) ?? null
}

function mayHaveUnseenPr(task: Task): boolean {
  if (task.ending || task.parent || task.readOnly || task.publishing || task.workplace.state !== 'ready') return false
  if (task.goal || task.workplace.kind === 'shared') return false
  return (
    task.workplace.branch !== task.workplace.base && !task.prs.some((pr) => isUnmerged(pr) && isOwnBranch(task, pr))
  )
}

/** A person can open a PR from the branch of a task whose session has closed. */
async function tasksToLookAt(app: App): Promise<Task[]> {
  return [...app.followed.values(), ...(await dormantTasks(app.store.db, app.host))]
}

/** Finds the PRs that somebody opened from the tasks' branches. */
async function discoverPrs(app: App, tasks: Task[]): Promise<void> {
  for (const group of groupBy(tasks.filter(mayHaveUnseenPr), ({ workplace }) => workplace.root ?? '')) {
    const askedAt = app.clock.now()
    const place = await placeOf(app, group[0]?.workplace.root ?? null).catch(nullIfRefused)
    const found = place
      ? await app.hosted.findByBranches(
          place,
          group.flatMap(({ workplace }) => workplace.branch ?? []),
        )
      : []
    for (const reading of found) {
      // An adopted session's branch may have had PRs long before the task.
      const isOurs = ({ workplace }: Task): boolean =>
        workplace.branch === reading.branch &&
        (workplace.kind === 'own' || reading.state === 'open' || reading.state === 'draft')
      const task = group.find(isOurs)
      if (!task) continue
      const isNews = !task.prs.some(({ hosted }) => hosted?.url === reading.url)
      if (isNews) await fetchIfMerged(app, task, reading)
      await changeTask(app, task.id, (change) => {
        if (mayHaveUnseenPr(change.unit)) linkPr(change, reading, task.repo ?? '', askedAt)
      })
    }
  }
}

/** The claims name one repository, or none on the forge. */
async function checkClaimsOf(app: App, task: Task, claims: Claim[]): Promise<void> {
  const keys = claims.flatMap(({ key }) => (key ? [{ repo: key.repo, number: key.number }] : []))
  const repo = keys[0] ? await repoHolding(app, keys[0], task.repo) : null
  const askedAt = app.clock.now()
  const readings = repo ? await app.hosted.read(keys) : []
  for (const reading of readings) if (reading && repo?.name === task.repo) await fetchIfMerged(app, task, reading)
  await changeTask(app, task.id, (change) => {
    for (const [index, { url }] of claims.entries()) {
      const reading = readings[index]
      if (reading && repo) linkPr(change, reading, repo.name, askedAt)
      // On the local forge, a PR goes by its branch's name.
      claimChecked(change, url, Boolean(reading) || url === task.workplace.branch)
    }
  })
}

async function checkClaims(app: App, task: Task): Promise<void> {
  const { batchSize } = app.hosted
  const claims = task.claimedPrs.map(({ url }): Claim => {
    const link = app.hosted.parseLink(url)
    return { url, key: link?.kind === 'pr' ? link : null }
  })
  for (const group of groupBy(claims, ({ key }) => key?.repo ?? '')) {
    for (let start = 0; start < group.length; start += batchSize)
      await checkClaimsOf(app, task, group.slice(start, start + batchSize))
  }
}

/** Reads all that the forge knows of one task. Returns why its own PRs could not be read, if so. */
export async function lookAtPrs(app: App, id: string): Promise<Text | null> {
  const askedAt = app.clock.now()
  const task = await readTask(app, id)
  const why = (await readPrs(app, [task])) ?? (await checkClaims(app, task).then(() => null, forgeComplaint))
  if (why) await changeTask(app, id, (change) => forgeUnreachable(change, why))
  else await ifForgeAnswers(discoverPrs(app, [await readTask(app, id)]))
  if (!why && task.forgeProblem) await changeTask(app, id, (change) => forgeReached(change, askedAt))
  return why
}

/** A webhook only says where to look: what it claims is never taken as a fact. */
async function lookAtNamed(
  app: App,
  named: { prs: { repo: string; number: number }[]; commits: string[]; branches: string[] },
): Promise<void> {
  const isNamed = ({ hosted, head }: { hosted: PrKey | null; head: string }): boolean =>
    named.commits.includes(head) ||
    named.prs.some(({ repo, number }) => hosted?.repo === repo && hosted.number === number)
  const tasks = (await tasksToLookAt(app)).filter(
    ({ prs, workplace }) => prs.some(isNamed) || named.branches.includes(workplace.branch ?? ''),
  )
  await lookAtGoalPrs(app, isNamed)
  if ((await readPrs(app, tasks)) === null) await ifForgeAnswers(discoverPrs(app, tasks))
}

/** One round at the start and then at every interval, in batches. */
export function followHostedPrs(app: App): void {
  const round = coalesced(app, 'reading PRs', async () => {
    await lookAtGoalPrs(app)
    if ((await readPrs(app, [...app.followed.values()])) === null)
      await ifForgeAnswers(discoverPrs(app, await tasksToLookAt(app)))
  })
  const timer = setInterval(round, app.settings.timings.prsEveryMs)
  app.closing.addEventListener('abort', () => clearInterval(timer))
  round()
}

export const lookAtNamedOnEveryHost = onEveryHost('lookAtNamed', lookAtNamed)
