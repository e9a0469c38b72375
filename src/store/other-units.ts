import type { Unit } from '../rules/change.ts'
import { type Page, type PageRequest, pageOf } from './task-queries.ts'
import { type Db, liveAsks, saveAsks, stateOf, type Writing, wholeMs } from './units.ts'

export async function loadUnit<U extends Unit>(db: Db, kind: string, id: string): Promise<U | null> {
  const row = await db
    .selectFrom('units')
    .select('state')
    .where('id', '=', id)
    .where('kind', '=', kind)
    .executeTakeFirst()
  return row ? { ...stateOf<U>(row), asks: await liveAsks(db, id) } : null
}

/** Newest first, and without their asks. */
export async function listUnits<U extends Unit>(
  db: Db,
  kind: string,
  { active, limit, after }: PageRequest & { active?: boolean | undefined },
): Promise<Page<U>> {
  let query = db.selectFrom('units').select(['position', 'state']).where('kind', '=', kind)
  if (active !== undefined) query = query.where('active', '=', +active)
  if (after !== undefined) query = query.where('position', '<', after)
  const rows = await query
    .orderBy('position', 'desc')
    .limit(limit + 1)
    .execute()
  return pageOf(rows, limit, ({ position }) => position, stateOf<U>)
}

/** Marks a change that is not a task's, for the clients that catch up. Returns its revision. */
export async function markWorkspaceChanged(writing: Writing): Promise<number> {
  const revision = ++writing.revision
  await writing.db.updateTable('workspace').set({ changed_in: revision }).execute()
  return revision
}

export async function saveUnit(
  writing: Writing,
  before: Unit | null,
  unit: Unit,
  { kind, active, deadlineAt }: { kind: string; active: boolean; deadlineAt: number | null },
): Promise<void> {
  const row = { active: +active, deadline_at: wholeMs(deadlineAt), state: JSON.stringify({ ...unit, asks: [] }) }
  await writing.db
    .insertInto('units')
    .values({ id: unit.id, kind, position: ++writing.revision, ...row })
    .onConflict((on) => on.column('id').doUpdateSet(row))
    .execute()
  await saveAsks(writing, before, unit)
}

export function dueUnits(db: Db, now: number, limit: number): Promise<{ id: string; kind: string }[]> {
  const due = db.selectFrom('units').select(['id', 'kind']).where('deadline_at', '<=', now)
  return due.orderBy('deadline_at').limit(limit).execute()
}

export async function kindOfUnit(db: Db, id: string): Promise<string | null> {
  return (await db.selectFrom('units').select('kind').where('id', '=', id).executeTakeFirst())?.kind ?? null
}
