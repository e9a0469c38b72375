import type { JournalEntry } from '../rules/change.ts'
import { type Db, stateOf, type Writing } from './db.ts'
import { newestFirst, type Page, type PageRequest } from './pages.ts'
import { prepared } from './prepared.ts'
import type { Tables } from './tables.ts'

const insertEntry = prepared((db, row: Tables['journal']) => db.insertInto('journal').values(row))

export async function appendJournal(writing: Writing, subject: string, entries: JournalEntry[]): Promise<void> {
  for (const entry of entries) {
    const row = { number: ++writing.journalCount, subject, state: JSON.stringify(entry) }
    await insertEntry(writing.db, row)
  }
}

/** Newest first. */
export function readJournal(
  db: Db,
  subjects: string[],
  page: PageRequest,
): Promise<Page<JournalEntry & { number: number }>> {
  const entries = db.selectFrom('journal').where('subject', 'in', subjects)
  return newestFirst(entries, 'number', page, (row) => ({ ...stateOf<JournalEntry>(row), number: row.key }))
}
