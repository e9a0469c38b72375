import type { ChannelName, Device } from '../notify/channel.ts'
import type { Reader } from '../rules/text/language.ts'
import { type Db, stateOf, type Writing } from './db.ts'
import type { StoredNotice } from './notices.ts'

/** One notice on its way out, on one channel, to one address. */
export interface Dispatch {
  number: number
  channel: ChannelName
  notice: StoredNotice
  /** An e-mail address or a device's endpoint. Slack's channel is fixed. */
  to: string | null
  person: string | null
  /** `superseded`: its ask ended before it left. */
  status: 'waiting' | 'sent' | 'failed' | 'superseded'
  statusAt: number
  tries: number
  retryAt: number | null
  problem: string | null
}

export async function saveDispatch({ db }: Writing, dispatch: Dispatch): Promise<void> {
  const row = { status: dispatch.status, state: JSON.stringify(dispatch) }
  await db
    .insertInto('dispatches')
    .values({ number: dispatch.number, channel: dispatch.channel, ...row })
    .onConflict((on) => on.column('number').doUpdateSet(row))
    .execute()
}

/** Oldest first. */
export async function waitingDispatches(db: Db, channel: string, limit: number, after: number): Promise<Dispatch[]> {
  const query = db
    .selectFrom('dispatches')
    .select('state')
    .where('channel', '=', channel)
    .where('status', '=', 'waiting')
    .where('number', '>', after)
  return (await query.orderBy('number').limit(limit).execute()).map(stateOf<Dispatch>)
}

/** Newest first. */
export async function latestDispatches(db: Db, limit: number): Promise<Dispatch[]> {
  const rows = await db.selectFrom('dispatches').select('state').orderBy('number', 'desc').limit(limit).execute()
  return rows.map(stateOf<Dispatch>)
}

/** With the language and the time zone that its browser had when it subscribed. */
type ReadersDevice = Device & { reader: Reader }

export async function devicesOf(db: Db, person: string): Promise<ReadersDevice[]> {
  return (await db.selectFrom('devices').select('state').where('person', '=', person).execute()).map(
    stateOf<ReadersDevice>,
  )
}

export async function saveDevice(db: Db, person: string, device: ReadersDevice): Promise<void> {
  const row = { person, state: JSON.stringify(device) }
  await db
    .insertInto('devices')
    .values({ endpoint: device.endpoint, ...row })
    .onConflict((on) => on.column('endpoint').doUpdateSet(row))
    .execute()
}

/** With no endpoint, all of that person's. */
export async function removeDevices(db: Db, person: string, endpoint?: string): Promise<void> {
  const own = db.deleteFrom('devices').where('person', '=', person)
  await (endpoint === undefined ? own : own.where('endpoint', '=', endpoint)).execute()
}
