import { tryGit } from '../../host/git.ts'
import { changesBetween, stagedChanges } from '../../host/shared/changes.ts'
import { hiddenInTheWay, isWithin, pathsInRepository } from '../../host/shared/paths.ts'
import { findDestination, pushBranch } from '../../host/shared/push.ts'
import type { Actor } from '../../rules/actor.ts'
import { record } from '../../rules/change.ts'
import { shortHash } from '../../rules/prs/pr.ts'
import { Refusal } from '../../rules/refusal.ts'
import { type Text, text, verbatim } from '../../rules/text/text.ts'
import { pathsOf } from '../../rules/waves/comparison.ts'
import { inPinOrder, type Place } from '../../rules/waves/plan.ts'
import { type ClaimedTrigger, QUEUE_ID, type QueueChange, someOf } from '../../rules/waves/queue.ts'
import { depositTicket, requireNotFrozen } from '../../rules/waves/tickets.ts'
import { claimWave, requestWave } from '../../rules/waves/triggers.ts'
import type { WaveReport } from '../../rules/waves/wave.ts'
import type { App } from '../app.ts'
import { changeQueue } from './changes.ts'
import { branchToCommitOn, withinPathLimit } from './deposits.ts'
import { inCheckout, sharedPlace, sharedPlaces } from './places.ts'
import { readQueue } from './queue.ts'

/** Applies a rule that makes waves due, and returns their reports, with that of any wave already under way. */
async function reportsAfter(app: App, actor: Actor, rule: (change: QueueChange) => void): Promise<WaveReport[]> {
  const ended = await changeQueue(
    app,
    (change) => {
      rule(change)
      return change.unit.reports.at(-1)?.number ?? 0
    },
    actor,
  )
  await app.jobs.finished(QUEUE_ID, 'wave')
  app.closing.throwIfAborted()
  return (await readQueue(app.store.db)).reports.filter(({ number }) => number > ended)
}

export async function startWave(
  app: App,
  trigger: ClaimedTrigger,
  actor: Actor,
  personsWords: Text | null = null,
): Promise<WaveReport[]> {
  const places = trigger === 'needed' ? await sharedPlaces(app) : []
  const pins = (repo: string, pinned: string): boolean =>
    places.some((place) => place.repo === repo && place.pins.some(({ on }) => on === pinned))
  return reportsAfter(app, actor, (change) => claimWave(change, { trigger, personsWords, pins }))
}

/** A wave that stops has its own ask, and does not keep the manager from being replaced. */
export async function waveBeforeManagerChange(app: App, actor: Actor): Promise<void> {
  await reportsAfter(app, actor, (change) => requestWave(change, 'end-of-day', text('trigger_manager_replaced')))
}

export interface Pushed {
  repo: string
  remote: string
  branch: string
  commit: string
}

/** A pin must never name a commit that its remote lacks, so what a repository pins goes first. */
function withPinned(places: Place[], name: string): Place[] {
  const wanted = new Set([name])
  for (const { repo, pins } of places.toReversed()) if (wanted.has(repo)) for (const { on } of pins) wanted.add(on)
  return places.filter(({ repo }) => wanted.has(repo))
}

/** Nothing is pushed if the wave stops. */
export async function waveAndPush(
  app: App,
  name: string | undefined,
  actor: Actor,
): Promise<{ reports: WaveReport[]; pushed: Pushed[] }> {
  if (name !== undefined) await sharedPlace(app, name)
  const all = inPinOrder(await sharedPlaces(app))
  const places = name === undefined ? all : withPinned(all, name)
  const found = await Promise.all(places.map(async (place) => ({ ...place, to: await findDestination(place.root) })))
  const last = found.at(-1)
  if (!last) throw new Refusal('conflict', 'checkout_none_shared')
  if (name === undefined ? found.every(({ to }) => !to) : !last.to)
    throw new Refusal('conflict', 'push_no_remote', { name: last.repo })

  const reports = await startWave(app, 'push', actor)
  const pushed: Pushed[] = []
  for (const { repo, root, to } of reports.some(({ refusal }) => refusal) ? [] : found) {
    if (!to) continue
    const done = { repo, remote: to.remote, branch: to.branch, commit: await pushBranch(root, to) }
    await changeQueue(app, (change) => record(change, text('journal_pushed', done), verbatim(done.commit)), actor)
    pushed.push(done)
  }
  return { reports, pushed }
}

export interface RestoreRequest {
  place: Place
  from: string
  /** A folder stands for all its files. */
  paths: string[]
  commit: string
  message: string | undefined
}

/** Brings files back as they were at a commit, in a new commit. It never writes over uncommitted work. */
export async function restoreFiles(app: App, request: RestoreRequest, actor: Actor): Promise<WaveReport[]> {
  const { place, commit } = request
  const { repo, root } = place
  const wanted = await pathsInRepository(root, request.from, request.paths)
  const named = await tryGit(root, ['rev-parse', '--quiet', '--verify', '--end-of-options', `${commit}^{commit}`])
  if (named.exitCode !== 0) throw new Refusal('missing', 'restore_commit_unknown', { commit, name: repo })
  const source = named.stdout.trim()
  const isWanted = (path: string): boolean =>
    path !== place.ledger && wanted.some((one) => one === '.' || isWithin(one, path))

  const hashed = await inCheckout(app, root, async (checkout) => {
    const position = await checkout.position()
    const branch = branchToCommitOn(place, position)
    const files = (await changesBetween(root, position.head, source)).filter(({ path }) => isWanted(path))
    if (files.length === 0) throw new Refusal('conflict', 'restore_nothing', { commit: shortHash(source) })
    withinPathLimit(app, files.length)
    requireNotFrozen(await readQueue(app.store.db), root, pathsOf(files))
    const hidden = await hiddenInTheWay(root, pathsOf(files))
    if (hidden.length > 0) throw new Refusal('conflict', 'restore_would_lose', { paths: someOf(hidden) })
    await checkout.startFrom(position.head)
    const targets = new Map(files.map(({ path, after }) => [path, after]))
    const uncommitted = [...(await checkout.stage(pathsOf(files))).files, ...(await stagedChanges(root))]
    const lost = pathsOf(uncommitted.filter(({ path, after }) => targets.has(path) && targets.get(path) !== after))
    if (lost.length > 0) throw new Refusal('conflict', 'restore_would_lose', { paths: someOf([...new Set(lost)]) })
    return { branch, head: position.head, tree: (await checkout.stageAs(files)).tree, files }
  })
  const message = request.message ?? `Restore ${someOf(wanted, 3)} from ${shortHash(source)}`
  const ticket = { ...hashed, repo, root, message, dependsOn: [], changes: [], task: null, restores: source }
  return reportsAfter(app, actor, (change) => {
    depositTicket(change, { ...ticket, hasCheck: false, needsValidation: false })
  })
}
