import { isDeepStrictEqual } from 'node:util'
import type { Kysely } from 'kysely'
import { type Ask, isOpen } from '../rules/asks/ask.ts'
import type { JournalEntry, Unit } from '../rules/change.ts'
import { isUnsettled, type Message } from '../rules/messages/message.ts'
import { holdsSlot } from '../rules/tasks/subtasks.ts'
import { isFollowed, type Task } from '../rules/tasks/task.ts'
import { WORKSPACE_ID, type Workspace } from '../rules/workspace/workspace.ts'
import { prepared } from './prepared.ts'
import type { Tables } from './tables.ts'

export type Db = Kysely<Tables>

/** A write transaction, with the counters of the workspace row that it has locked. */
export interface Writing {
  db: Db
  revision: number
  journalCount: number
}

export function stateOf<State>({ state }: { state: string }): State {
  return JSON.parse(state)
}

/** PostgreSQL refuses a NUL in a column, and SQLite cuts the text there. JSON escapes it by itself. */
export function withoutNul(words: string): string {
  return words.replaceAll('\0', '\ufffd')
}

/** PostgreSQL refuses a fraction in a column of integers, where SQLite keeps it. */
export function wholeMs(at: number | null): number | null {
  return at === null ? null : Math.ceil(at)
}

export function foldTitle(title: string): string {
  return withoutNul(title).normalize('NFKC').toLowerCase()
}

/** Ids end in a count, so of two from one unit the shorter came first. */
function byId(one: Ask, other: Ask): number {
  return one.id.length - other.id.length || one.id.localeCompare(other.id)
}

const selectLiveAsks = prepared((db, { subject }: { subject: string }) =>
  db.selectFrom('asks').select('state').where('subject', '=', subject).where('live', '=', 1),
)
const selectLiveMessages = prepared((db, { id }: { id: string }) =>
  db.selectFrom('messages').select('state').where('task_id', '=', id).where('live', '=', 1).orderBy('position'),
)
const selectTask = prepared((db, { id }: { id: string }) =>
  db.selectFrom('tasks').select(['state', 'absorbed_into']).where('id', '=', id),
)
const updateTask = prepared((db, { id, ...row }: Pick<Tables['tasks'], 'id' | 'revision' | 'deadline_at' | 'state'>) =>
  db.updateTable('tasks').set(row).where('id', '=', id),
)
const insertEntry = prepared((db, row: Tables['journal']) => db.insertInto('journal').values(row))

export async function liveAsks(db: Db, subject: string): Promise<Ask[]> {
  const rows = await selectLiveAsks(db, { subject })
  return rows.map(stateOf<Ask>).sort((one, other) => one.createdAt - other.createdAt || byId(one, other))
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

export async function loadWorkspace(db: Db): Promise<Workspace> {
  const row = await db.selectFrom('workspace').select('state').executeTakeFirstOrThrow()
  return { ...stateOf<Workspace>(row), asks: await liveAsks(db, WORKSPACE_ID) }
}

function changed<Item extends { id: string }>(before: Item[], after: Item[]): Item[] {
  const stored = new Map(before.map((item) => [item.id, JSON.stringify(item)]))
  return after.filter((item) => stored.get(item.id) !== JSON.stringify(item))
}

export function isLive(ask: Ask): boolean {
  return isOpen(ask) || ask.held !== null
}

export async function saveAsks({ db }: Writing, before: Unit | null, after: Unit): Promise<void> {
  // Endings go first, so that an ask and its successor are never open together.
  const asks = changed(before?.asks ?? [], after.asks).sort((one, other) => +isOpen(one) - +isOpen(other))
  for (const ask of asks) {
    const { id, kind, ref, status } = ask
    const row = {
      subject: after.id,
      status,
      live: +isLive(ask),
      ended_at: ask.ending?.at ?? null,
      state: JSON.stringify(ask),
    }
    await db
      .insertInto('asks')
      .values({ id, kind, ref: withoutNul(ref), ...row })
      .onConflict((on) => on.column('id').doUpdateSet(row))
      .execute()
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

export async function saveWorkspace(writing: Writing, before: Workspace, workspace: Workspace): Promise<number> {
  const revision = ++writing.revision
  const state = JSON.stringify({ ...workspace, asks: [] })
  await writing.db.updateTable('workspace').set({ state, changed_in: revision }).execute()
  await saveAsks(writing, before, workspace)
  return revision
}

export async function appendJournal(writing: Writing, subject: string, entries: JournalEntry[]): Promise<void> {
  for (const entry of entries) {
    const row = { number: ++writing.journalCount, subject, state: JSON.stringify(entry) }
    await insertEntry(writing.db, row)
  }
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
