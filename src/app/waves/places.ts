import { resolve } from 'node:path'
import { canonicalPath } from '../../host/files.ts'
import { type Checkout, openCheckout } from '../../host/shared/checkout.ts'
import { isWithin } from '../../host/shared/paths.ts'
import { Refusal } from '../../rules/refusal.ts'
import type { SharedCheckout } from '../../rules/tasks/task.ts'
import { type Place, reservedFiles } from '../../rules/waves/plan.ts'
import { clonesOn, type Repo } from '../../store/repos.ts'
import type { App } from '../app.ts'
import { repoNamed, repoSettings } from '../repos.ts'

async function readPlace({ name, path }: Repo): Promise<{ place: Place; isShared: boolean }> {
  const { checkout, base, check, validate, ledger, sharedFiles, pins, changePrefix } = await repoSettings(path)
  const pinned = Object.entries(pins).map(([on, file]) => ({ on, file }))
  const place = { repo: name, root: path, base, check, validate, ledger, sharedFiles, pins: pinned, changePrefix }
  return { place, isShared: checkout === 'shared' }
}

export async function sharedPlace(app: App, name: string): Promise<Place> {
  const { place, isShared } = await readPlace(await repoNamed(app, name))
  if (!isShared) throw new Refusal('conflict', 'checkout_not_shared', { name })
  return place
}

/** Those in `needed` are there whatever their settings now say, or are a Refusal. Any other that is broken is left out. */
export async function sharedPlaces(app: App, needed: string[] = []): Promise<Place[]> {
  const read = (await clonesOn(app.store.db, app.host)).map(async (repo) => {
    const isNeeded = needed.includes(repo.name)
    try {
      const { place, isShared } = await readPlace(repo)
      return isShared || isNeeded ? [place] : []
    } catch (error) {
      if (isNeeded || !(error instanceof Refusal)) throw error
      return []
    }
  })
  return (await Promise.all(read)).flat()
}

export async function sharedCheckouts(app: App, own: string | null): Promise<SharedCheckout[]> {
  const places = await sharedPlaces(app, own === null ? [] : [own])
  return places.map((place) => ({
    root: place.root,
    sharedFiles: place.sharedFiles,
    reservedFiles: reservedFiles(place),
  }))
}

export interface Whereabouts {
  repo?: string | undefined
  /** What relative paths start from. */
  folder?: string | undefined
}

/** The repository that is named, else the one that holds the path, else the only one. */
export async function locate(
  app: App,
  { repo, folder }: Whereabouts,
  firstPath: string,
): Promise<{ place: Place; from: string }> {
  const here = folder === undefined ? null : await canonicalPath(folder)
  const places = repo === undefined ? await sharedPlaces(app) : [await sharedPlace(app, repo)]
  const target = await canonicalPath(resolve(here ?? '/', firstPath))
  const [holder] = places.filter(({ root }) => isWithin(root, target)).sort((a, b) => b.root.length - a.root.length)
  const place = holder ?? (places.length === 1 ? places[0] : undefined)
  if (places.length === 0) throw new Refusal('conflict', 'checkout_none_shared')
  if (!place) throw new Refusal('invalid', 'checkout_which', { names: places.map((one) => one.repo).join(', ') })
  return { place, from: here !== null && (holder || isWithin(place.root, here)) ? here : place.root }
}

export function checkoutOf(app: App, root: string): Promise<Checkout> {
  const { commandTimeoutMs: timeoutMs, indexLockWaitMs: lockWaitMs } = app.settings.timings
  return openCheckout(root, { env: app.env, timeoutMs, lockWaitMs, signal: app.closing })
}

export async function inCheckout<Result>(
  app: App,
  root: string,
  work: (checkout: Checkout) => Promise<Result>,
): Promise<Result> {
  const checkout = await checkoutOf(app, root)
  return work(checkout).finally(checkout.close)
}
