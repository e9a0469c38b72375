import type { EffectKind } from '../rules/change.ts'
import type { Tables } from './tables.ts'
import { type Db, stateOf } from './units.ts'

export type Person = Tables['people']

export interface Repo {
  name: string
  path: string
}

export interface Effect {
  subject: string
  kind: EffectKind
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

export function listRepos(db: Db): Promise<Repo[]> {
  return db.selectFrom('repos').select(['name', 'path']).orderBy('name').execute()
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

export async function addEffect(db: Db, effect: Effect, host: string): Promise<void> {
  await db
    .insertInto('effects')
    .values({ ...effect, host })
    .onConflict((on) => on.columns(['subject', 'kind']).doUpdateSet({ revision: effect.revision }))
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
  const rows = await db.selectFrom('effects').selectAll().where('host', '=', host).orderBy('revision').execute()
  return rows.map(({ subject, kind, revision }) => ({ subject, kind: kind as EffectKind, revision: Number(revision) }))
}

export async function loadCursor<Cursor>(db: Db, taskId: string, path: string): Promise<Cursor | null> {
  const row = await db
    .selectFrom('cursors')
    .select('state')
    .where('task_id', '=', taskId)
    .where('path', '=', path)
    .executeTakeFirst()
  return row ? stateOf<Cursor>(row) : null
}

export async function saveCursor(db: Db, taskId: string, path: string, cursor: object): Promise<void> {
  const state = JSON.stringify(cursor)
  await db
    .insertInto('cursors')
    .values({ task_id: taskId, path, state })
    .onConflict((on) => on.columns(['task_id', 'path']).doUpdateSet({ state }))
    .execute()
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
