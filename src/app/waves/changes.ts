import { type Actor, SERVER } from '../../rules/actor.ts'
import type { QueueChange } from '../../rules/waves/queue.ts'
import type { App } from '../app.ts'
import { decide } from '../decide.ts'
import type { Transaction } from '../transaction.ts'
import { applyToUnit } from '../units/changes.ts'
import { queueKind, readQueue } from './queue.ts'

export async function applyToQueue<Result>(
  transaction: Transaction,
  actor: Actor,
  rule: (change: QueueChange) => Result,
): Promise<Result> {
  const queue = await readQueue(transaction.writing.db)
  return applyToUnit(transaction, queueKind, queue, actor, (change) => {
    const result = rule(change)
    const { unit } = change
    if (unit.ticketCount > queue.ticketCount || unit.entryCount > queue.entryCount) unit.host = transaction.app.host
    return result
  })
}

export function changeQueue<Result>(
  app: App,
  rule: (change: QueueChange) => Result,
  actor: Actor = SERVER,
): Promise<Result> {
  return decide(app, (transaction) => applyToQueue(transaction, actor, rule))
}

/** The stored deadline comes from the settings of the last run, and `waves.endOfDay` may have changed since. */
export async function rescheduleQueue(app: App): Promise<void> {
  if ((await readQueue(app.store.db)).waitingSince !== null) await changeQueue(app, () => undefined)
}
