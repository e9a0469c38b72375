import { Refusal } from '../../rules/refusal.ts'
import { text } from '../../rules/text/text.ts'
import { queueAskEnded, queueOffer } from '../../rules/waves/asks.ts'
import { type CommitQueue, emptyQueue, QUEUE_ID } from '../../rules/waves/queue.ts'
import { followSchedule } from '../../rules/waves/triggers.ts'
import type { Db } from '../../store/db.ts'
import { loadUnit } from '../../store/other-units.ts'
import type { UnitKind } from '../units/kind.ts'

export const queueKind: UnitKind<CommitQueue> = {
  name: 'commit_queue',
  settle: followSchedule,
  isActive: () => true,
  describe: () => ({ name: text('name_commit_queue'), repo: null, owner: null }),
  hostOf: ({ host }) => host,
  offer: queueOffer,
  askEnded: queueAskEnded,
}

export async function readQueue(db: Db): Promise<CommitQueue> {
  return (await loadUnit<CommitQueue>(db, queueKind.name, QUEUE_ID)) ?? emptyQueue()
}

/** The queue knows a repository by its name. One that is removed takes with it what is only owed to it. */
export async function requireNothingQueued(db: Db, name: string, toBe: 'renamed' | 'removed'): Promise<void> {
  const { tickets, entries, owedPins, owedIndexes, wave } = await readQueue(db)
  const owed = toBe === 'renamed' ? [...entries, ...owedPins, ...owedIndexes] : []
  if ([...tickets, ...(wave?.steps ?? []), ...owed].some(({ repo }) => repo === name))
    throw new Refusal('conflict', 'checkout_has_tickets', { name })
}
