import { readPosition } from '../../host/shared/position.ts'
import { Refusal } from '../../rules/refusal.ts'
import type { CommitQueue } from '../../rules/waves/queue.ts'
import type { Site } from '../../rules/waves/wave.ts'
import type { App } from '../app.ts'
import { changeQueue } from './changes.ts'
import { keepGate } from './gatekeeper.ts'
import { withPen } from './pen.ts'
import { checkoutOf, sharedPlaces } from './places.ts'
import { readQueue } from './queue.ts'

async function readSites(app: App, { tickets, entries, owedPins, owedIndexes }: CommitQueue): Promise<Site[]> {
  const needed = [...tickets, ...entries, ...owedPins, ...owedIndexes].map(({ repo }) => repo)
  const places = await sharedPlaces(app, needed)
  const orphan = tickets.find(({ repo }) => !places.some((place) => place.repo === repo))
  if (orphan) throw new Refusal('missing', 'repo_not_found', { name: orphan.repo })
  return Promise.all(places.map(async (place) => ({ ...place, ...(await readPosition(place.root)) })))
}

export function runWaves(app: App): Promise<void> {
  return keepGate({
    read: () => readQueue(app.store.db),
    change: (rule) => changeQueue(app, rule),
    sites: (queue) => readSites(app, queue),
    open: (root) => checkoutOf(app, root),
    withPen: (work) => withPen(app, work),
    stopping: app.closing,
    warn: (error) => app.log.error({ err: error }, 'a step of a wave failed'),
  })
}

/** Taking the pen is enough. */
export function writeEntries(app: App): Promise<void> {
  return withPen(app, async () => undefined)
}
