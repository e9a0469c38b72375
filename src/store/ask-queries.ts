import type { SelectQueryBuilder } from 'kysely'
import type { Ask } from '../rules/asks/ask.ts'
import type { Unit } from '../rules/change.ts'
import type { Task } from '../rules/tasks/task.ts'
import { type Db, stateOf } from './db.ts'
import type { Tables } from './tables.ts'

/** Its subject comes without asks and messages. With neither a task nor another unit, it is the workspace's. */
export interface AskWithTask {
  ask: Ask
  task: Task | null
  other?: { kind: string; unit: Unit } | null
}

async function withTasks(query: SelectQueryBuilder<Tables, 'asks', object>): Promise<AskWithTask[]> {
  const rows = await query
    .leftJoin('tasks', 'tasks.id', 'asks.subject')
    .leftJoin('units', 'units.id', 'asks.subject')
    .select(['asks.state', 'tasks.state as task', 'units.kind as unitKind', 'units.state as unit'])
    .execute()
  return rows.map((row) => ({
    ask: stateOf<Ask>(row),
    task: row.task === null ? null : stateOf<Task>({ state: row.task }),
    other: row.unitKind && row.unit ? { kind: row.unitKind, unit: stateOf<Unit>({ state: row.unit }) } : null,
  }))
}

/** A question that has joined another is left out: that other stands for it. */
export async function listOpenAsks(db: Db): Promise<AskWithTask[]> {
  const open = await withTasks(db.selectFrom('asks').where('asks.ended_at', 'is', null))
  return open.filter(({ ask }) => !ask.joinedTo)
}

/** Newest first. */
export function listSettledAsks(db: Db, since: number, limit: number): Promise<AskWithTask[]> {
  return withTasks(
    db.selectFrom('asks').where('asks.ended_at', '>=', since).orderBy('asks.ended_at', 'desc').limit(limit),
  )
}

export async function asksEndedSince(db: Db, since: number): Promise<Ask[]> {
  return (await db.selectFrom('asks').select('state').where('ended_at', '>=', since).execute()).map(stateOf<Ask>)
}

export async function findAsk(db: Db, id: string): Promise<AskWithTask | null> {
  return (await withTasks(db.selectFrom('asks').where('asks.id', '=', id)))[0] ?? null
}
