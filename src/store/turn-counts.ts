import { sql } from 'kysely'
import type { Db } from './db.ts'
import type { Tables } from './tables.ts'

type Row = Tables['turn_counts']
export type TurnKey = Pick<Row, 'day' | 'lane' | 'subject'>
export type TurnCounts = Omit<Row, keyof TurnKey>

export const NO_TURNS: TurnCounts = { turns: 0, idle: 0, failed: 0, tokens: 0 }

export async function addTurnCounts(db: Db, key: TurnKey, more: Partial<TurnCounts>): Promise<void> {
  const sums = Object.keys(NO_TURNS).map((name) => [
    name,
    sql`${sql.ref(`turn_counts.${name}`)} + ${sql.ref(`excluded.${name}`)}`,
  ])
  await db
    .insertInto('turn_counts')
    .values({ ...key, ...NO_TURNS, ...more })
    .onConflict((on) => on.columns(['day', 'lane', 'subject']).doUpdateSet(Object.fromEntries(sums)))
    .execute()
}

/** The sums since a day, for each value of a column, most tokens first. */
export async function turnCountsBy(
  db: Db,
  column: keyof TurnKey,
  { since, limit, lanes }: { since: string; limit: number; lanes?: string[] },
): Promise<(TurnCounts & { key: string })[]> {
  let query = db.selectFrom('turn_counts').where('day', '>=', since)
  if (lanes) query = query.where('lane', 'in', lanes)
  const rows = await query
    .select(({ fn, ref }) => [
      ref(column).as('key'),
      fn.sum('turns').as('turns'),
      fn.sum('idle').as('idle'),
      fn.sum('failed').as('failed'),
      fn.sum('tokens').as('tokens'),
    ])
    .groupBy(column)
    .orderBy(({ fn }) => fn.sum('tokens'), 'desc')
    .orderBy(column)
    .limit(limit)
    .execute()
  return rows.map(({ key, turns, idle, failed, tokens }) => ({
    key,
    turns: Number(turns),
    idle: Number(idle),
    failed: Number(failed),
    tokens: Number(tokens),
  }))
}
