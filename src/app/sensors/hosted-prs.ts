import type { HostedPrReading } from '../../rules/prs/hosted.ts'
import { claimChecked, forgeReached, forgeUnreachable, hostedPrRead, linkPr } from '../../rules/prs/linking.ts'
import { isOwnBranch, isUnmerged, type Pr } from '../../rules/prs/pr.ts'
import type { Task } from '../../rules/tasks/task.ts'
import { type Text, text } from '../../rules/text/text.ts'
import type { App } from '../app.ts'
import { changeTask } from '../decide.ts'
import { forgeComplaint, ifForgeAnswers, placeOf, refreshBase, repoHolding } from '../hosting.ts'
import { readTask } from '../read-task.ts'
import { coalesced } from './coalesce.ts'

interface Watched {
  task: Task
  pr: Pr
  key: NonNullable<Pr['hosted']>
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>()
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? []
    groups.set(keyOf(item), group)
    group.push(item)
  }
  return [...groups.values()]
}

function watchedPrs(tasks: Task[]): Watched[] {
  return tasks.flatMap((task) =>
    task.prs.flatMap((pr) => (pr.hosted && isUnmerged(pr) && !task.ending ? [{ task, pr, key: pr.hosted }] : [])),
  )
}

async function applyReading(
  app: App,
  { task, pr, key }: Watched,
  reading: HostedPrReading | null,
  askedAt: number,
): Promise<void> {
  const { root } = task.workplace
  if (reading?.state === 'merged' && root && isOwnBranch(task, pr)) await refreshBase(app, root, reading.base)
  await changeTask(app, task.id, (change) => {
    const current = change.unit.prs.find(({ id }) => id === pr.id)
    // A merge or a push that came meanwhile knows better.
    if (!current || current.merging || current.checkedAt > askedAt) return
    if (!reading) return forgeUnreachable(change, text('pr_not_readable', { url: key.url }))
    hostedPrRead(change, reading)
    if (change.unit.prs.every((one) => !one.hosted || !isUnmerged(one) || one.checkedAt >= askedAt))
      forgeReached(change)
  })
}

/** The first failure stops a host's round. Returns that failure. */
async function readHost(app: App, watched: Watched[], askedAt: number): Promise<Text | null> {
  for (let start = 0; start < watched.length; start += app.hosted.batchSize) {
    const batch = watched.slice(start, start + app.hosted.batchSize)
    try {
      const readings = await app.hosted.read(batch.map(({ key: { repo, number } }) => ({ repo, number })))
      await Promise.all(batch.map((one, index) => applyReading(app, one, readings[index] ?? null, askedAt)))
    } catch (error) {
      const why = forgeComplaint(error)
      await Promise.all(
        watched.slice(start).map(({ task }) => changeTask(app, task.id, (change) => forgeUnreachable(change, why))),
      )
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
  return (
    task.workplace.branch !== task.workplace.base && !task.prs.some((pr) => isUnmerged(pr) && isOwnBranch(task, pr))
  )
}

/** Finds the PRs that somebody opened from the tasks' branches. */
async function discoverPrs(app: App, tasks: Task[]): Promise<void> {
  for (const group of groupBy(tasks.filter(mayHaveUnseenPr), ({ workplace }) => workplace.root ?? '')) {
    const place = await placeOf(app, group[0]?.workplace.root ?? null)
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
      await changeTask(app, task.id, (change) => {
        if (mayHaveUnseenPr(change.unit)) linkPr(change, reading, task.repo ?? '')
      })
    }
  }
}

async function checkClaims(app: App, task: Task): Promise<void> {
  for (const { url } of task.claimedPrs) {
    const key = app.hosted.parseLink(url)
    const repo = key?.kind === 'pr' ? await repoHolding(app, key, task.repo) : null
    const [reading] = key && repo ? await app.hosted.read([{ repo: key.repo, number: key.number }]) : []
    await changeTask(app, task.id, (change) => {
      if (reading && repo) linkPr(change, reading, repo.name)
      // On the local forge, a PR goes by its branch's name.
      claimChecked(change, url, Boolean(reading) || url === task.workplace.branch)
    })
  }
}

/** Reads all that the forge knows of one task. Returns why its own PRs could not be read, if so. */
export async function lookAtPrs(app: App, id: string): Promise<Text | null> {
  const task = await readTask(app, id)
  const why = (await readPrs(app, [task])) ?? (await checkClaims(app, task).then(() => null, forgeComplaint))
  if (why) await changeTask(app, id, (change) => forgeUnreachable(change, why))
  else await ifForgeAnswers(discoverPrs(app, [await readTask(app, id)]))
  if (!why && task.forgeProblem) await changeTask(app, id, forgeReached)
  return why
}

/** A webhook only says where to look: what it claims is never taken as a fact. */
export async function lookAtNamed(
  app: App,
  named: { prs: { repo: string; number: number }[]; commits: string[]; branches: string[] },
): Promise<void> {
  const isNamed = ({ hosted, head }: Pr): boolean =>
    named.commits.includes(head) ||
    named.prs.some(({ repo, number }) => hosted?.repo === repo && hosted.number === number)
  const tasks = [...app.followed.values()].filter(
    ({ prs, workplace }) => prs.some(isNamed) || named.branches.includes(workplace.branch ?? ''),
  )
  if ((await readPrs(app, tasks)) === null) await ifForgeAnswers(discoverPrs(app, tasks))
}

/** One round at the start and then at every interval, in batches. */
export function followHostedPrs(app: App): void {
  const round = coalesced(app, 'reading PRs', async () => {
    if ((await readPrs(app, [...app.followed.values()])) === null)
      await ifForgeAnswers(discoverPrs(app, [...app.followed.values()]))
  })
  const timer = setInterval(round, app.settings.timings.prsEveryMs)
  app.closing.addEventListener('abort', () => clearInterval(timer))
  round()
}
