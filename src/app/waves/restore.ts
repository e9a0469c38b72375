import { tryGit } from '../../host/git.ts'
import { changesBetween, stagedChanges } from '../../host/shared/changes.ts'
import { hiddenInTheWay, isWithin, pathsInRepository } from '../../host/shared/paths.ts'
import type { Actor } from '../../rules/actor.ts'
import { shortHash } from '../../rules/prs/pr.ts'
import { Refusal } from '../../rules/refusal.ts'
import { pathsOf } from '../../rules/waves/comparison.ts'
import type { Place } from '../../rules/waves/plan.ts'
import { someOf } from '../../rules/waves/queue.ts'
import { depositTicket, requireNotFrozen } from '../../rules/waves/tickets.ts'
import type { WaveReport } from '../../rules/waves/wave.ts'
import type { App } from '../app.ts'
import { branchToCommitOn, withinPathLimit } from './deposits.ts'
import { inCheckout } from './places.ts'
import { readQueue } from './queue.ts'
import { reportsAfter } from './requests.ts'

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
