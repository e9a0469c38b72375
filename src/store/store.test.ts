import { setTimeout } from 'node:timers/promises'
import { sql } from 'kysely'
import { expect, test } from 'vitest'
import { onEachDatabase } from '../../test/support/databases.ts'
import { queuedTask, runningTask } from '../../test/support/task-world.ts'
import { SERVER } from '../rules/actor.ts'
import { verbatim } from '../rules/text/text.ts'
import type { Writing } from './db.ts'
import { appendJournal, readJournal } from './journal.ts'
import type { Store } from './store.ts'
import { currentRevision } from './task-queries.ts'
import { loadTask, saveTask } from './tasks.ts'

function note(writing: Writing, words: string) {
  return appendJournal(writing, 'task', [{ at: 0, actor: SERVER, text: verbatim(words), evidence: null }])
}

async function notes({ db }: Store) {
  const { items } = await readJournal(db, ['task'], { limit: 1000 })
  return items.reverse().map(({ number, text }) => `${number} ${text.params.words}`)
}

onEachDatabase((emptyDatabase) => {
  test('the database itself refuses a second open ask, and takes one that follows a closed one', async () => {
    const { store } = await emptyDatabase()
    const world = runningTask()
    const ask = world.ask()
    const before = world.task
    await store.write((writing) => saveTask(writing, null, before, null))
    const twin = { ...ask, id: 'twin' }
    const withTwo = store.write((writing) => saveTask(writing, before, { ...before, asks: [ask, twin] }, null))
    await expect(withTwo).rejects.toThrow(/unique/i)

    world.close(ask)
    await store.write((writing) => saveTask(writing, before, { ...before, asks: [twin, world.latest(ask)] }, null))
    expect((await loadTask(store.db, 'task'))?.asks).toEqual([twin])
  })

  test('a write that fails in a shared commit leaves nothing, and the others whole', async () => {
    const { store } = await emptyDatabase()
    const transactions = new Set()
    const write = (words: string, then?: (writing: Writing) => Promise<unknown>) =>
      store.write(async (writing) => {
        transactions.add(writing.db)
        await note(writing, words)
        await saveTask(writing, null, queuedTask({ id: words }).task, null)
        await then?.(writing)
      })
    const results = await Promise.allSettled([
      write('first'),
      write('thrown', () => Promise.reject(new Error('No'))),
      write('invalid', ({ db }) => sql`insert into people (id) values ('x')`.execute(db)),
      write('last'),
    ])
    expect(transactions.size).toBe(1)
    expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'rejected', 'fulfilled'])
    expect(await notes(store)).toEqual(['1 first', '2 last'])
    expect([await loadTask(store.db, 'thrown'), await loadTask(store.db, 'invalid')]).toEqual([null, null])
  })

  test('nothing is lost while another connection holds the write lock for two seconds', async () => {
    const { store, connect } = await emptyDatabase()
    const other = await (await connect()).db.startTransaction().execute()
    await other.updateTable('workspace').set({ changed_in: 0 }).execute()
    let committed = 0
    const writes = ['one', 'two'].map((words) => store.write((writing) => note(writing, words)).then(() => committed++))
    await setTimeout(2000)
    expect([committed, await notes(store)]).toEqual([0, []])
    await other.commit().execute()
    await Promise.all(writes)
    expect(await notes(store)).toEqual(['1 one', '2 two'])
  })

  test('two stores on one database number the journal with no gap or repeat', async () => {
    const { store, reopen } = await emptyDatabase()
    const other = await reopen()
    await Promise.all(
      [store, other].map(async (writer) => {
        for (let count = 0; count < 10; count++) await writer.write((writing) => note(writing, 'x'))
      }),
    )
    expect(await notes(store)).toEqual(Array.from({ length: 20 }, (_, index) => `${index + 1} x`))
  })

  test('closing waits for more writes than one commit takes, and reopening finds all as it was', async () => {
    const { store, reopen } = await emptyDatabase()
    for (let count = 0; count < 300; count++) void store.write((writing) => note(writing, `${++writing.revision}`))
    await store.close()
    const again = await reopen()
    expect([again.secret, await currentRevision(again.db), (await notes(again)).at(-1)]).toEqual([
      store.secret,
      300,
      '300 300',
    ])
  })

  test('a database that a newer Vigie has written is refused', async () => {
    const { store, reopen } = await emptyDatabase()
    await sql`insert into migrations (number) values (999)`.execute(store.db)
    await expect(reopen()).rejects.toThrow('was written by a newer Vigie')
  })
})
