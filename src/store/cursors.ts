import { type Db, stateOf } from './db.ts'
import { prepared } from './prepared.ts'
import type { Tables } from './tables.ts'

const selectCursor = prepared((db, { taskId, path }: { taskId: string; path: string }) =>
  db.selectFrom('cursors').select('state').where('task_id', '=', taskId).where('path', '=', path),
)
const upsertCursor = prepared((db, row: Tables['cursors']) =>
  db
    .insertInto('cursors')
    .values(row)
    .onConflict((on) => on.columns(['task_id', 'path']).doUpdateSet((set) => ({ state: set.ref('excluded.state') }))),
)

export async function loadCursor<Cursor>(db: Db, taskId: string, path: string): Promise<Cursor | null> {
  const [row] = await selectCursor(db, { taskId, path })
  return row ? stateOf<Cursor>(row) : null
}

export async function saveCursor(db: Db, taskId: string, path: string, cursor: object): Promise<void> {
  await upsertCursor(db, { task_id: taskId, path, state: JSON.stringify(cursor) })
}

/** Every transcript that some task has read, whether or not it is still that task's conversation. */
export async function knownTranscripts(db: Db, paths: string[]): Promise<Map<string, string>> {
  const known = new Map<string, string>()
  for (let start = 0; start < paths.length; start += 500) {
    const query = db
      .selectFrom('cursors')
      .select(['path', 'task_id'])
      .where('path', 'in', paths.slice(start, start + 500))
    for (const row of await query.execute()) known.set(row.path, row.task_id)
  }
  return known
}
