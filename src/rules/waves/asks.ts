import type { Ask } from '../asks/ask.ts'
import { CLOSE_ONLY, type Offer, offer, type Verb } from '../asks/offers.ts'
import { text } from '../text/text.ts'
import type { CommitQueue, QueueChange } from './queue.ts'
import { validationGiven } from './tickets.ts'
import { requestWave } from './triggers.ts'

export function queueOffer({ kind, ref }: Ask, queue: CommitQueue): Offer {
  if (kind === 'blocked') return queue.stopped ? offer(['retry']) : CLOSE_ONLY
  const isWaiting = queue.tickets.some(({ id, state }) => id === ref && state === 'validating')
  return isWaiting ? offer(['approve', 'deny'], 'send_back') : CLOSE_ONLY
}

/** Closing a validation refuses it: the ticket's paths would otherwise stay frozen for ever. */
export function queueAskEnded(change: QueueChange, ask: Ask, verb: Verb | null): void {
  const words = verb ? null : (ask.ending?.answer ?? null)
  if (ask.kind === 'confirm') validationGiven(change, ask.ref, verb === 'approve', words)
  else if (verb === 'retry') requestWave(change, change.unit.unfinished ?? 'needed', text('trigger_still_holds'))
}
