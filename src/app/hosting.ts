import { ForgeUnavailable, type Place } from '../forge/hosted.ts'
import { branchTips, isAncestor } from '../host/refs.ts'
import { fetchBranch, sharedRemote } from '../host/remote.ts'
import { resolveBase } from '../host/repository.ts'
import type { PrKey } from '../rules/prs/hosted.ts'
import { Refusal } from '../rules/refusal.ts'
import type { Text } from '../rules/text/text.ts'
import { clonesOn, type Repo } from '../store/repos.ts'
import type { App } from './app.ts'
import { repoSettings } from './repos.ts'

/** Why the forge said no, or could not be asked. Any other error is a fault, and is thrown again. */
export function forgeComplaint(error: unknown): Text {
  if (error instanceof ForgeUnavailable) return error.why
  if (error instanceof Refusal) return error.text
  throw error
}

/** For a step that only improves on what is known, and that nothing should wait for. */
export async function ifForgeAnswers<Result>(work: Promise<Result>): Promise<Result | null> {
  return work.catch((error: unknown) => void forgeComplaint(error)).then((result) => result ?? null)
}

/** For one repository among many, whose trouble must not hold up the others. */
export function nullIfRefused(error: unknown): null {
  if (error instanceof Refusal) return null
  throw error
}

/** For an operation, whose caller is waiting. */
export async function orRefuse<Result>(work: Promise<Result>): Promise<Result> {
  return work.catch((error: unknown) => {
    throw error instanceof ForgeUnavailable ? new Refusal('conflict', 'forge_unavailable', { why: error.why }) : error
  })
}

/** Makes no call. */
export async function isHosted(app: App, root: string): Promise<boolean> {
  return (await app.hosted.remotesOf(root)).length > 0 && (await repoSettings(root)).forge !== 'local'
}

export async function placeOf(app: App, root: string | null): Promise<Place | null> {
  return root && (await isHosted(app, root)) ? app.hosted.placeOf(root) : null
}

/** The workspace's repository that a PR or an issue belongs to. */
export async function repoHolding(app: App, { repo: slug }: PrKey, preferred: string | null): Promise<Repo | null> {
  const repos = (await clonesOn(app.store.db, app.host)).sort(
    (one, other) => +(other.name === preferred) - +(one.name === preferred),
  )
  const hosted: Repo[] = []
  for (const repo of repos) {
    const remotes = (await ifForgeAnswers(app.hosted.remotesOf(repo.path))) ?? []
    if (remotes.includes(slug)) return repo
    if (remotes.length > 0) hosted.push(repo)
  }
  for (const repo of hosted)
    if ((await app.hosted.placeOf(repo.path).catch(nullIfRefused))?.target === slug) return repo
  return null
}

/** Merges happen on the forge, so the local copy of the base knows nothing of them until it is fetched. */
export async function refreshBase(app: App, root: string, base: string): Promise<void> {
  const place = await ifForgeAnswers(placeOf(app, root))
  if (place) await ifForgeAnswers(app.hosted.fetchBase(root, place, base))
}

/** Where a new task starts: the base as the forge has it, unless the local branch holds commits of its own. */
export async function startingCommit(
  app: App,
  root: string,
  named?: string,
): Promise<{ base: string; commit: string }> {
  const { base, commit } = await resolveBase(root, named ?? (await repoSettings(root)).base)
  const remote = app.cluster && (await sharedRemote(root))
  if (await isHosted(app, root)) await refreshBase(app, root, base)
  else if (remote) await fetchBranch(root, remote, base).catch(nullIfRefused)
  else return { base, commit }
  let newest = commit
  for (const tip of await branchTips(root, base)) if (await isAncestor(root, newest, tip.commit)) newest = tip.commit
  return { base, commit: newest }
}
