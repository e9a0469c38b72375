import { type Db, stateOf } from './db.ts'

/** What a node says of itself. */
export interface NodeFacts {
  /** Where the other nodes reach it. */
  url: string
  home: string
  version: string
  maxRunning: number
  agents: string[]
}

export interface Node extends NodeFacts {
  name: string
  seenAt: number
  /** Another node has found it silent, and has marked its tasks. */
  silent: boolean
  draining: boolean
}

export async function listNodes(db: Db): Promise<Node[]> {
  const rows = await db.selectFrom('nodes').selectAll().orderBy('name').execute()
  return rows.map((row) => ({
    ...stateOf<NodeFacts>(row),
    name: row.name,
    seenAt: row.seen_at,
    silent: row.silent === 1,
    draining: row.draining === 1,
  }))
}

export async function saveHeartbeat(db: Db, name: string, facts: NodeFacts, now: number): Promise<void> {
  const row = { seen_at: now, state: JSON.stringify(facts) }
  await db
    .insertInto('nodes')
    .values({ name, silent: 0, draining: 0, ...row })
    .onConflict((on) => on.column('name').doUpdateSet(row))
    .execute()
}

export async function markNode(db: Db, name: string, mark: 'silent' | 'draining', isOn: boolean): Promise<void> {
  await db.updateTable('nodes').set(mark, +isOn).where('name', '=', name).execute()
}

export async function removeNode(db: Db, name: string): Promise<void> {
  await db.deleteFrom('nodes').where('name', '=', name).execute()
  await db.deleteFrom('repos').where('host', '=', name).execute()
  await db.deleteFrom('effects').where('host', '=', name).execute()
}

export async function unendedTaskIdsOn(db: Db, host: string): Promise<string[]> {
  const own = db.selectFrom('tasks').select('id').where('host', '=', host)
  return (await own.where('label', 'not in', ['done', 'abandoned', 'absorbed']).execute()).map(({ id }) => id)
}

/** Those that were marked when their host went silent, whatever has become of them since. */
export async function taskIdsMarkedSilent(db: Db, host: string): Promise<string[]> {
  const own = db.selectFrom('tasks').select('id').where('host', '=', host).where('absorbed_into', 'is', null)
  return (await own.where('state', 'not like', '%"hostSilentSince":null%').execute()).map(({ id }) => id)
}

export async function hostsOfTasksSince(db: Db, revision: number): Promise<Map<string, string>> {
  const rows = await db.selectFrom('tasks').select(['id', 'host']).where('revision', '>', revision).execute()
  return new Map(rows.map(({ id, host }) => [id, host]))
}
