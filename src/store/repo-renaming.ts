import { sql } from 'kysely'
import type { Db } from './db.ts'

/** Renames it in every column. Returns the tasks and other units whose state may hold the old name. */
export async function renameRepo(
  db: Db,
  name: string,
  to: string,
): Promise<{ taskIds: string[]; units: { id: string; kind: string }[] }> {
  await db.updateTable('repos').set({ name: to }).where('name', '=', name).execute()
  await db.updateTable('tasks').set({ repo: to }).where('repo', '=', name).execute()
  const holdsName = sql<boolean>`replace(state, ${JSON.stringify(name)}, '') != state`
  const tasks = await db.selectFrom('tasks').select('id').where('absorbed_into', 'is', null).where(holdsName).execute()
  const units = await db.selectFrom('units').select(['id', 'kind']).where(holdsName).execute()
  return { taskIds: tasks.map(({ id }) => id), units }
}
