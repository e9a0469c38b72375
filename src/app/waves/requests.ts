import type { Actor } from '../../rules/actor.ts'
import { type Text, text } from '../../rules/text/text.ts'
import { type ClaimedTrigger, QUEUE_ID, type QueueChange } from '../../rules/waves/queue.ts'
import { claimWave, requestWave } from '../../rules/waves/triggers.ts'
import type { WaveReport } from '../../rules/waves/wave.ts'
import type { App } from '../app.ts'
import { changeQueue } from './changes.ts'
import { sharedPlaces } from './places.ts'
import { readQueue } from './queue.ts'

/** Applies a rule that makes waves due, and returns their reports, with that of any wave already under way. */
export async function reportsAfter(app: App, actor: Actor, rule: (change: QueueChange) => void): Promise<WaveReport[]> {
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
