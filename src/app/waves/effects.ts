import { readPosition } from '../../host/shared/position.ts'
import type { CommitQueue } from '../../rules/waves/queue.ts'
import type { Site } from '../../rules/waves/wave.ts'
import type { App } from '../app.ts'
import { changeQueue } from './changes.ts'
import { keepGate } from './gatekeeper.ts'
import { withPen } from './pen.ts'
import { checkoutOf, sharedPlaces } from './places.ts'
import { readQueue } from './queue.ts'

async function readSites(app: App, { tickets, entries, owedPins }: CommitQueue): Promise<Site[]> {
  const needed = [...tickets, ...entries, ...owedPins].map(({ repo }) => repo)
  const places = await sharedPlaces(app, needed)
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
