import { type SelectQueryBuilder, sql } from 'kysely'
import { stateOf } from './db.ts'
import type { Tables } from './tables.ts'

export interface Page<Item> {
  items: Item[]
  next: string | null
}

export interface PageRequest {
  limit: number
  after?: number | undefined
}

/** A page of the query's records, by a column that only grows. `itemOf` is given each one's value in it. */
export async function newestFirst<Item, Table extends keyof Tables = keyof Tables>(
  query: SelectQueryBuilder<Tables, Table, object>,
  column: 'number' | 'position',
  { limit, after }: PageRequest,
  itemOf: (row: { key: number; state: string }) => Item = stateOf,
): Promise<Page<Item>> {
  const key = sql.ref<number>(column)
  const rows = await (after === undefined ? query : query.where(key, '<', after))
    .select([key.as('key'), sql.ref<string>('state').as('state')])
    .orderBy(key, 'desc')
    // The one more tells whether there is another page.
    .limit(limit + 1)
    .$castTo<{ key: number; state: string }>()
    .execute()
  return { items: rows.slice(0, limit).map(itemOf), next: rows.length > limit ? String(rows[limit - 1]?.key) : null }
}
