import type { JournalEntry } from '../rules/change.ts'
import { type Db, stateOf } from './db.ts'

/** The latest journal entries of what a person typed to an agent, oldest first. */
export async function typedEntries(db: Db, subjects: string[], limit: number): Promise<JournalEntry[]> {
  const rows = await db
    .selectFrom('journal')
    .select('state')
    .where('subject', 'in', subjects)
    .where('state', 'like', '%"text":{"code":"journal_typed"%')
    .orderBy('number', 'desc')
    .limit(limit)
    .execute()
  const entries = rows.map(stateOf<JournalEntry>)
  return entries.filter(({ text }) => text.code === 'journal_typed').reverse()
}
