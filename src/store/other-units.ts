import type { Unit } from '../rules/change.ts'
import { liveAsks, saveAsks } from './asks.ts'
import { type Db, stateOf, type Writing, wholeMs } from './db.ts'
import { newestFirst, type Page, type PageRequest } from './pages.ts'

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
export function listUnits<U extends Unit>(
  db: Db,
  kind: string,
  { active, ...page }: PageRequest & { active?: boolean | undefined },
): Promise<Page<U>> {
  const ofKind = db.selectFrom('units').where('kind', '=', kind)
  return newestFirst(active === undefined ? ofKind : ofKind.where('active', '=', +active), 'position', page)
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
