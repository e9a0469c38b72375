import type { EffectKind } from '../rules/change.ts'
import { prepared } from './prepared.ts'
import type { Tables } from './tables.ts'
import { type Db, stateOf } from './units.ts'

export type Person = Tables['people']

export interface Repo {
  name: string
  host: string
  path: string
}

export const ANY_HOST = '*'

export interface Effect {
  subject: string
  kind: EffectKind
  /** Where it has to run, or `ANY_HOST`. */
  host: string
  /** Raised when it is asked for again, so that a run already under way does not count as the new one. */
  revision: number
}

export function listPeople(db: Db): Promise<Person[]> {
  return db.selectFrom('people').selectAll().orderBy('name').execute()
}

export async function updatePerson(db: Db, id: string, changes: Partial<Person>): Promise<void> {
  await db.updateTable('people').set(changes).where('id', '=', id).execute()
}

export async function addPerson(db: Db, person: Person): Promise<void> {
  await db.insertInto('people').values(person).execute()
}

/** Every host's clone of every repository, oldest first for each name. */
export function listClones(db: Db): Promise<Repo[]> {
  return db.selectFrom('repos').select(['name', 'host', 'path']).orderBy('name').orderBy('created_at').execute()
}

export async function clonesOn(db: Db, host: string): Promise<Repo[]> {
  return (await listClones(db)).filter((clone) => clone.host === host)
}

/** Each repository once: by that host's clone where it has one. */
export async function listRepos(db: Db, host?: string): Promise<Repo[]> {
  const byName = new Map<string, Repo>()
  for (const clone of await listClones(db))
    if (clone.host === host || !byName.has(clone.name)) byName.set(clone.name, clone)
  return [...byName.values()]
}

export async function addRepo(db: Db, repo: Repo, now: number): Promise<void> {
  await db
    .insertInto('repos')
    .values({ ...repo, created_at: now })
    .execute()
}

export async function removeRepo(db: Db, name: string): Promise<void> {
  await db.deleteFrom('repos').where('name', '=', name).execute()
}

export async function addEffect(db: Db, effect: Effect): Promise<void> {
  await db
    .insertInto('effects')
    .values(effect)
    .onConflict((on) => on.columns(['subject', 'kind']).doUpdateSet({ revision: effect.revision, host: effect.host }))
    .execute()
}

export async function completeEffect(db: Db, { subject, kind, revision }: Effect): Promise<void> {
  await db
    .deleteFrom('effects')
    .where('subject', '=', subject)
    .where('kind', '=', kind)
    .where('revision', '<=', revision)
    .execute()
}

export async function pendingEffects(db: Db, host: string): Promise<Effect[]> {
  const rows = await db
    .selectFrom('effects')
    .selectAll()
    .where('host', 'in', [host, ANY_HOST])
    .orderBy('revision')
    .execute()
  return rows.map((row) => ({ ...row, kind: row.kind as EffectKind }))
}

export async function findEffect(db: Db, subject: string, kind: EffectKind): Promise<Effect | null> {
  const row = await db
    .selectFrom('effects')
    .selectAll()
    .where('subject', '=', subject)
    .where('kind', '=', kind)
    .executeTakeFirst()
  return row ? { ...row, kind } : null
}

const selectCursor = prepared((db, { taskId, path }: { taskId: string; path: string }) =>
  db.selectFrom('cursors').select('state').where('task_id', '=', taskId).where('path', '=', path),
)
const upsertCursor = prepared((db, row: Tables['cursors']) =>
  db
    .insertInto('cursors')
    .values(row)
    .onConflict((on) => on.columns(['task_id', 'path']).doUpdateSet((set) => ({ state: set.ref('excluded.state') }))),
)

export async function loadCursor<Cursor>(db: Db, taskId: string, path: string): Promise<Cursor | null> {
  const [row] = await selectCursor(db, { taskId, path })
  return row ? stateOf<Cursor>(row) : null
}

export async function saveCursor(db: Db, taskId: string, path: string, cursor: object): Promise<void> {
  await upsertCursor(db, { task_id: taskId, path, state: JSON.stringify(cursor) })
}

/** Every transcript that some task has read, whether or not it is still that task's conversation. */
export async function knownTranscripts(db: Db, paths: string[]): Promise<Map<string, string>> {
  const known = new Map<string, string>()
  for (let start = 0; start < paths.length; start += 500) {
    const query = db
      .selectFrom('cursors')
      .select(['path', 'task_id'])
      .where('path', 'in', paths.slice(start, start + 500))
    for (const row of await query.execute()) known.set(row.path, row.task_id)
  }
  return known
}
