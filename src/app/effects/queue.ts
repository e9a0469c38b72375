import { addEffect, type Effect } from '../../store/effects.ts'
import type { Transaction } from '../transaction.ts'

/** It commits with the state, and runs afterwards. */
export async function queueEffect(
  { app, writing, afterCommit }: Transaction,
  wanted: Omit<Effect, 'revision'>,
): Promise<void> {
  const effect = { ...wanted, revision: ++writing.revision }
  await addEffect(writing.db, effect)
  await app.jobs.enqueue?.(effect)
  afterCommit.push(() => app.jobs.offer(effect))
}
