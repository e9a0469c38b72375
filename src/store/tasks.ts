import { isDeepStrictEqual } from 'node:util'
import { isUnsettled, type Message } from '../rules/messages/message.ts'
import { holdsSlot } from '../rules/tasks/subtasks.ts'
import { isFollowed, type Task } from '../rules/tasks/task.ts'
import { liveAsks, saveAsks } from './asks.ts'
import { changed, type Db, stateOf, type Writing, wholeMs, withoutNul } from './db.ts'
import { prepared } from './prepared.ts'
import type { Tables } from './tables.ts'

const selectLiveMessages = prepared((db, { id }: { id: string }) =>
  db.selectFrom('messages').select('state').where('task_id', '=', id).where('live', '=', 1).orderBy('position'),
)
const selectTask = prepared((db, { id }: { id: string }) =>
  db.selectFrom('tasks').select(['state', 'absorbed_into']).where('id', '=', id),
)
const updateTask = prepared((db, { id, ...row }: Pick<Tables['tasks'], 'id' | 'revision' | 'deadline_at' | 'state'>) =>
  db.updateTable('tasks').set(row).where('id', '=', id),
)

export function foldTitle(title: string): string {
  return withoutNul(title).normalize('NFKC').toLowerCase()
}

/** The id of a task that was merged into another leads to that other. */
export async function loadTask(db: Db, id: string): Promise<Task | null> {
  const [row] = await selectTask(db, { id })
  if (!row) return null
  if (row.absorbed_into) return loadTask(db, row.absorbed_into)
  return {
    ...stateOf<Task>(row),
    asks: await liveAsks(db, id),
    messages: (await selectLiveMessages(db, { id })).map(stateOf<Message>),
  }
}

async function saveMessages(writing: Writing, before: Task | null, after: Task): Promise<void> {
  for (const message of changed(before?.messages ?? [], after.messages)) {
    const row = { task_id: after.id, live: +isUnsettled(message), state: JSON.stringify(message) }
    await writing.db
      .insertInto('messages')
      .values({ id: message.id, position: ++writing.revision, ...row })
      .onConflict((on) => on.column('id').doUpdateSet(row))
      .execute()
  }
}

function indexedColumns(
  task: Task,
): Pick<Tables['tasks'], 'host' | 'label' | 'phase' | 'conversation' | 'followed' | 'holds_slot'> {
  return {
    host: task.host,
    label: task.status.label,
    phase: task.readOnly ? 'adopted' : task.session.phase,
    conversation: task.conversation?.id ?? null,
    followed: +isFollowed(task),
    holds_slot: +holdsSlot(task),
  }
}

/** Returns the revision that the task now has. */
export async function saveTask(
  writing: Writing,
  before: Task | null,
  task: Task,
  deadlineAt: number | null,
): Promise<number> {
  const revision = ++writing.revision
  const row = { revision, deadline_at: wholeMs(deadlineAt), state: JSON.stringify({ ...task, asks: [], messages: [] }) }
  const indexed = indexedColumns(task)
  // Setting a column rewrites its index, even with the same value.
  if (before && isDeepStrictEqual(indexedColumns(before), indexed)) {
    await updateTask(writing.db, { id: task.id, ...row })
  } else if (before) {
    await writing.db
      .updateTable('tasks')
      .set({ ...row, ...indexed })
      .where('id', '=', task.id)
      .execute()
  } else {
    const fixed = {
      id: task.id,
      position: revision,
      repo: task.repo,
      goal: task.goal?.id ?? null,
      title_folded: foldTitle(task.title),
      due_at: task.dueAt,
    }
    await writing.db
      .insertInto('tasks')
      .values({ ...fixed, ...indexed, ...row })
      .execute()
  }
  await saveAsks(writing, before, task)
  await saveMessages(writing, before, task)
  return revision
}

/** Hands a task's settled records to the one that absorbs it. Its journal stays as written, and is read with it. */
export async function retireAbsorbed(writing: Writing, absorbed: string, survivor: string): Promise<number> {
  const { db } = writing
  const revision = ++writing.revision
  const retired = {
    absorbed_into: survivor,
    label: 'absorbed',
    phase: 'absorbed',
    conversation: null,
    followed: 0,
    holds_slot: 0,
  }
  await db
    .updateTable('tasks')
    .set({ ...retired, deadline_at: null, repo: null, revision })
    .where('id', '=', absorbed)
    .execute()
  await db
    .updateTable('asks')
    .set({ subject: survivor })
    .where('subject', '=', absorbed)
    .where('live', '=', 0)
    .execute()
  await db.updateTable('messages').set({ task_id: survivor }).where('task_id', '=', absorbed).execute()
  const absorbedPaths = db.selectFrom('cursors').select('path').where('task_id', '=', absorbed)
  await db.deleteFrom('cursors').where('task_id', '=', survivor).where('path', 'in', absorbedPaths).execute()
  await db.updateTable('cursors').set({ task_id: survivor }).where('task_id', '=', absorbed).execute()
  await db.deleteFrom('effects').where('subject', '=', absorbed).execute()
  return revision
}
