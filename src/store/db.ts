import type { Kysely } from 'kysely'
import type { Tables } from './tables.ts'

export type Db = Kysely<Tables>

/** A write transaction, with the counters of the workspace row that it has locked. */
export interface Writing {
  db: Db
  revision: number
  journalCount: number
}

export function stateOf<State>({ state }: { state: string }): State {
  return JSON.parse(state)
}

/** PostgreSQL refuses a NUL in a column, and SQLite cuts the text there. JSON escapes it by itself. */
export function withoutNul(words: string): string {
  return words.replaceAll('\0', '\ufffd')
}

/** PostgreSQL refuses a fraction in a column of integers, where SQLite keeps it. */
export function wholeMs(at: number | null): number | null {
  return at === null ? null : Math.ceil(at)
}

/** Those that are new or differ, and so have to be written. */
export function changed<Item extends { id: string }>(before: Item[], after: Item[]): Item[] {
  const stored = new Map(before.map((item) => [item.id, JSON.stringify(item)]))
  return after.filter((item) => stored.get(item.id) !== JSON.stringify(item))
}
