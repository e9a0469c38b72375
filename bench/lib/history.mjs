import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'

const DAY_MS = 86_400_000

/** Returns how to copy a row: with another task's id wherever the first one's appears, and with some changes. */
function copier(db, table, taskId) {
  const columns = db.prepare(`select * from ${table}`).columns()
  const insert = db.prepare(`insert into ${table} values (${columns.map(() => '?')})`)
  const renamed = (value, id) => (typeof value === 'string' ? value.replaceAll(taskId, id) : value)
  return (row, id, changes) => insert.run(...Object.values({ ...row, ...changes }).map((value) => renamed(value, id)))
}

/**
 * Fills a stopped server's database up to these counts with copies of some ended tasks, their asks and their journal.
 * The copies come before the real tasks, and end at 100 a day.
 */
export function addHistory(home, endedIds, { tasks, entries }) {
  const db = new DatabaseSync(join(home, 'vigie.db'))
  const count = (table) => db.prepare(`select count(*) as count from ${table}`).get().count
  const models = endedIds.map((id) => ({
    task: db.prepare('select * from tasks where id = ?').get(id),
    asks: db.prepare('select * from asks where subject = ?').all(id),
    journal: db
      .prepare('select state from journal where subject = ?')
      .all(id)
      .map(({ state }) => state),
    copy: Object.fromEntries(['tasks', 'asks'].map((table) => [table, copier(db, table, id)])),
  }))
  const copies = tasks - count('tasks')
  let number = count('journal')
  const addEntries = db.prepare(`
    with recursive numbers (number) as (select :first union all select number + 1 from numbers where number < :last)
    insert into journal (number, subject, state)
    select number, :id, :states ->> cast(number % json_array_length(:states) as integer) from numbers`)
  db.exec(`begin; update tasks set position = position + ${tasks}, revision = revision + ${tasks}`)
  for (let position = 1; position <= copies; position++) {
    const { task, asks, journal, copy } = models[position % models.length]
    const id = `old${position}`
    const endedAt = Date.now() - Math.round(((copies - position) * DAY_MS) / 100)
    copy.tasks(task, id, { position, revision: position })
    for (const ask of asks) copy.asks(ask, id, { ended_at: endedAt })
    const last = Math.round((entries * position) / copies)
    if (last > number) addEntries.run({ first: number + 1, last, id, states: JSON.stringify(journal) })
    number = Math.max(number, last)
  }
  db.exec(`update workspace set revision = revision + ${tasks}, journal_count = ${number}; commit`)
  if (count('tasks') !== tasks || count('journal') !== entries) throw new Error('The history has the wrong size.')
  db.exec('pragma wal_checkpoint(truncate)')
  db.close()
}
