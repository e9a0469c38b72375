import { sql } from 'kysely'
import type { Tables } from './tables.ts'
import type { Db } from './units.ts'

type Row = Tables['turn_counts']
export type TurnKey = Pick<Row, 'day' | 'lane' | 'subject'>
export type TurnCounts = Omit<Row, keyof TurnKey>

const NONE: TurnCounts = { turns: 0, idle: 0, failed: 0, tokens: 0 }

export async function addTurnCounts(db: Db, key: TurnKey, more: Partial<TurnCounts>): Promise<void> {
  const sums = Object.keys(NONE).map((name) => [
    name,
    sql`${sql.ref(`turn_counts.${name}`)} + ${sql.ref(`excluded.${name}`)}`,
  ])
  await db
    .insertInto('turn_counts')
    .values({ ...key, ...NONE, ...more })
    .onConflict((on) => on.columns(['day', 'lane', 'subject']).doUpdateSet(Object.fromEntries(sums)))
    .execute()
}
