import { findDestination, pushBranch } from '../../host/shared/push.ts'
import type { Actor } from '../../rules/actor.ts'
import { record } from '../../rules/change.ts'
import { Refusal } from '../../rules/refusal.ts'
import { text, verbatim } from '../../rules/text/text.ts'
import { inPinOrder, type Place } from '../../rules/waves/plan.ts'
import type { WaveReport } from '../../rules/waves/wave.ts'
import type { App } from '../app.ts'
import { changeQueue } from './changes.ts'
import { sharedPlace, sharedPlaces } from './places.ts'
import { startWave } from './requests.ts'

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
