import { sql } from 'kysely'
import type { Message } from '../rules/messages/message.ts'
import type { Label, Task } from '../rules/tasks/task.ts'
import { type Db, stateOf, wholeMs, withoutNul } from './db.ts'
import { newestFirst, type Page, type PageRequest } from './pages.ts'
import { foldTitle } from './tasks.ts'

export interface TaskFilter extends PageRequest {
  labels: readonly Label[]
  ids?: string[] | undefined
  repo?: string | undefined
  goal?: string | undefined
  search?: string | undefined
}

/** Newest first, and without their asks and messages. */
export async function listTasks(db: Db, filter: TaskFilter): Promise<Page<Task>> {
  const { labels, ids, repo, goal, search, limit, after } = filter
  let query = db
    .selectFrom('tasks')
    .select('position')
    .orderBy('position', 'desc')
    .limit(limit + 1)
  if (after !== undefined) query = query.where('position', '<', after)
  if (ids !== undefined) query = query.where('id', 'in', ids.map(withoutNul))
  if (repo !== undefined) query = query.where('repo', '=', repo)
  if (goal !== undefined) query = query.where('goal', '=', withoutNul(goal))
  if (search) {
    const pattern = `%${foldTitle(search).replace(/[\\%_]/g, '\\$&')}%`
    query = query.where((row) =>
      row.or([sql<boolean>`title_folded like ${pattern} escape '\\'`, row('id', '=', withoutNul(search))]),
    )
  }
  // One indexed read a label, so that the cost does not grow with the tasks that are not shown.
  const found = await Promise.all(labels.map((label) => query.where('label', '=', label).execute()))
  const positions = found
    .flat()
    .map(({ position }) => Number(position))
    .sort((one, other) => other - one)
  if (positions.length === 0) return { items: [], next: null }
  return newestFirst(db.selectFrom('tasks').where('position', 'in', positions.slice(0, limit + 1)), 'position', {
    limit,
  })
}

async function ids(query: { execute(): Promise<{ id: string }[]> }): Promise<string[]> {
  return (await query.execute()).map(({ id }) => id)
}

export function followedTaskIds(db: Db, host: string, which: 'launched' | 'adopted'): Promise<string[]> {
  const followed = db.selectFrom('tasks').select('id').where('followed', '=', 1).where('host', '=', host)
  return ids(followed.where('phase', which === 'adopted' ? '=' : '!=', 'adopted'))
}

/** Those whose session closed with nothing left to watch, and that have not ended. Without their asks and messages. */
export async function dormantTasks(db: Db, host: string): Promise<Task[]> {
  const unended = db.selectFrom('tasks').select('state').where('label', 'in', ['session_closed', 'needs_you'])
  // With "= 0", SQLite would go through that column's index, and so through every task that has ended.
  return (await unended.where('host', '=', host).where('followed', '!=', 1).execute()).map(stateOf<Task>)
}

export function taskIdsLabelled(db: Db, labels: Label[]): Promise<string[]> {
  return ids(db.selectFrom('tasks').select('id').where('label', 'in', labels).orderBy('position'))
}

export function taskIdsOfConversation(db: Db, conversation: string): Promise<string[]> {
  return ids(db.selectFrom('tasks').select('id').where('conversation', '=', conversation))
}

export function dueTaskIds(db: Db, host: string, now: number, limit: number): Promise<string[]> {
  return ids(
    db
      .selectFrom('tasks')
      .select('id')
      .where('host', '=', host)
      .where('deadline_at', '<=', now)
      .orderBy('deadline_at')
      .limit(limit),
  )
}

/** Only its own host settles a task, since only that one knows what has happened to it. */
export async function nextDeadlineAt(db: Db, host: string): Promise<number | null> {
  const times: number[] = []
  for (const table of ['tasks', 'units'] as const) {
    const query = db.selectFrom(table).select('deadline_at').where('deadline_at', 'is not', null)
    const row = await (table === 'tasks' ? query.where('host', '=', host) : query)
      .orderBy('deadline_at')
      .limit(1)
      .executeTakeFirst()
    if (row) times.push(Number(row.deadline_at))
  }
  return times.length > 0 ? Math.min(...times) : null
}

export async function setDeadline(db: Db, id: string, deadlineAt: number | null): Promise<void> {
  await db
    .updateTable('tasks')
    .set({ deadline_at: wholeMs(deadlineAt) })
    .where('id', '=', id)
    .execute()
}

/** In the order in which they were launched. */
export async function queuedTasks(db: Db): Promise<Task[]> {
  return (await db.selectFrom('tasks').select('state').where('phase', '=', 'queued').orderBy('position').execute()).map(
    stateOf<Task>,
  )
}

/** Oldest first, with their subtasks, and without their asks and messages. */
export async function tasksOfGoal(db: Db, goal: string): Promise<Task[]> {
  const query = db.selectFrom('tasks').select('state').where('goal', '=', goal).where('absorbed_into', 'is', null)
  return (await query.orderBy('position').execute()).map(stateOf<Task>)
}

export async function countWorking(db: Db, host: string): Promise<number> {
  const query = db.selectFrom('tasks').select((row) => row.fn.countAll().as('count'))
  return Number((await query.where('holds_slot', '=', 1).where('host', '=', host).executeTakeFirstOrThrow()).count)
}

export async function latestMessages(db: Db, taskId: string, limit: number): Promise<Message[]> {
  const query = db.selectFrom('messages').select('state').where('task_id', '=', taskId)
  return (await query.orderBy('position', 'desc').limit(limit).execute()).map(stateOf<Message>).reverse()
}

/** What has changed since a revision, in order. A null task stands for any other unit. */
export async function changesSince(db: Db, revision: number): Promise<{ taskId: string | null; revision: number }[]> {
  const tasks = await db.selectFrom('tasks').select(['id', 'revision']).where('revision', '>', revision).execute()
  const workspace = await db.selectFrom('workspace').select('changed_in').where('changed_in', '>', revision).execute()
  return [
    ...tasks.map((row) => ({ taskId: row.id, revision: Number(row.revision) })),
    ...workspace.map((row) => ({ taskId: null, revision: Number(row.changed_in) })),
  ].sort((one, other) => one.revision - other.revision)
}

export async function currentRevision(db: Db): Promise<number> {
  return Number((await db.selectFrom('workspace').select('revision').executeTakeFirstOrThrow()).revision)
}

/** Abandoned ones aside, soonest first. */
export async function tasksWithDueDate(db: Db, since: number, limit: number): Promise<Task[]> {
  const due = db
    .selectFrom('tasks')
    .select('state')
    .where('due_at', '>=', since)
    .where('label', 'not in', ['abandoned', 'absorbed'])
  return (await due.orderBy('due_at').limit(limit).execute()).map(stateOf<Task>)
}
