import { sql } from 'kysely'
import { expect, onTestFinished, test } from 'vitest'
import { scratchFolder } from '../../test/support/scratch.ts'
import { SERVER } from '../rules/actor.ts'
import { verbatim } from '../rules/text/text.ts'
import { appendJournal, readJournal } from './journal.ts'
import { openSqlite } from './sqlite.ts'
import { openStore } from './store.ts'

test('a write that finds no room takes its whole commit with it, by name, and the next commit works', async () => {
  const store = await openStore(openSqlite(scratchFolder()))
  onTestFinished(store.close)
  const note = (words: string) =>
    store.write((writing) =>
      appendJournal(writing, 'task', [{ at: 0, actor: SERVER, text: verbatim(words), evidence: null }]),
    )
  // SQLite raises it to the present size.
  await sql`pragma max_page_count = 1`.execute(store.db)

  const results = await Promise.allSettled(['before', 'large '.repeat(100_000), 'after'].map(note))
  expect(results).toMatchObject(Array(3).fill({ reason: { text: { code: 'storage_full' } } }))
  await note('later')
  const { items } = await readJournal(store.db, ['task'], { limit: 10 })
  expect(items).toMatchObject([{ number: 1, text: verbatim('later') }])
})
