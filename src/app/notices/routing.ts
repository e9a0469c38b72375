import type { ChannelName } from '../../notify/channel.ts'
import { devicesOf, saveDispatch } from '../../store/dispatches.ts'
import { ANY_HOST } from '../../store/effects.ts'
import type { StoredNotice } from '../../store/notices.ts'
import { listPeople, type Person } from '../../store/people.ts'
import { queueEffect } from '../effects/queue.ts'
import type { Transaction } from '../transaction.ts'

async function dispatch(
  transaction: Transaction,
  channel: ChannelName,
  notice: StoredNotice,
  to: string | null,
  person: string | null,
): Promise<void> {
  const { app, writing } = transaction
  const waiting = { status: 'waiting', statusAt: app.clock.now(), tries: 0, retryAt: null, problem: null } as const
  await saveDispatch(writing, { number: ++writing.revision, channel, notice, to, person, ...waiting })
  await queueEffect(transaction, { subject: channel, kind: 'dispatch', host: ANY_HOST })
}

/** What belongs to nobody, or to somebody who has gone, falls to the owners. */
async function recipients({ writing }: Transaction, { subject }: StoredNotice): Promise<Person[]> {
  const people = (await listPeople(writing.db)).filter(({ status, role }) => status === 'active' && role !== 'viewer')
  const own = people.filter(({ id }) => id === subject.owner)
  return own.length > 0 ? own : people.filter(({ role }) => role === 'owner')
}

/** Returns how many copies are on their way. */
export async function sendOn(transaction: Transaction, channel: ChannelName, notice: StoredNotice): Promise<number> {
  const { settings } = transaction.app
  if (channel !== 'push' && !settings[channel]) return 0
  if (channel === 'slack') return dispatch(transaction, channel, notice, null, null).then(() => 1)
  let count = 0
  for (const { id, email } of await recipients(transaction, notice)) {
    const devices = channel === 'push' ? await devicesOf(transaction.writing.db, id) : []
    const addresses = channel === 'email' && email ? [email] : devices.map(({ endpoint }) => endpoint)
    for (const to of addresses) await dispatch(transaction, channel, notice, to, id)
    count += addresses.length
  }
  return count
}

export async function routeNotice(transaction: Transaction, notice: StoredNotice): Promise<void> {
  // A conversation is one person's, and Slack's channel is everybody's.
  if (notice.subject.kind !== 'conversation') await sendOn(transaction, 'slack', notice)
  const isTasksEnd = notice.kind === 'completed' && notice.subject.kind === 'task'
  if (notice.isReminder || isTasksEnd) await sendOn(transaction, 'email', notice)
}
