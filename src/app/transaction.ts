import type { Actor } from '../rules/actor.ts'
import { beginChange, type Change, type Circumstances, type Unit } from '../rules/change.ts'
import { isUnsettled } from '../rules/messages/message.ts'
import { Refusal } from '../rules/refusal.ts'
import { followClockBack } from '../rules/tasks/clock-set-back.ts'
import { settleTask } from '../rules/tasks/settle.ts'
import type { Task, TaskChange } from '../rules/tasks/task.ts'
import { text } from '../rules/text/text.ts'
import { inWords } from '../rules/text/words.ts'
import { WORKSPACE_ID, type Workspace } from '../rules/workspace/workspace.ts'
import { isLive } from '../store/asks.ts'
import type { Writing } from '../store/db.ts'
import { ANY_HOST } from '../store/effects.ts'
import { appendJournal } from '../store/journal.ts'
import { addNotice, type NoticeSubject } from '../store/notices.ts'
import { listPeople } from '../store/people.ts'
import { setDeadline } from '../store/task-queries.ts'
import { loadTask, saveTask } from '../store/tasks.ts'
import { loadWorkspace, markWorkspaceChanged, saveWorkspace } from '../store/workspace.ts'
import type { App } from './app.ts'
import { queueEffect } from './effects/queue.ts'
import { routeNotice } from './notices/routing.ts'

/** `change` still holds the asks and messages that it ended, and its journal entries. */
export interface ChangedTask {
  before: Task | null
  after: Task
  change: TaskChange
}

export interface ChangedUnit {
  kind: string
  before: Unit | null
  change: Change
}

/** One operation's reads and writes. It may change several units, and commits all or none. */
export interface Transaction {
  app: App
  writing: Writing
  /** Tasks whose change may concern other units. */
  changes: ChangedTask[]
  unitChanges: ChangedUnit[]
  afterCommit: (() => void)[]
}

export function circumstances({ app }: Transaction, actor: Actor): Circumstances {
  return { now: app.clock.now(), wokeAt: app.clock.wokeAt?.() ?? 0, actor, policy: app.policy }
}

/** With several people, "by you" would be wrong for all but one, so an act keeps the name of whoever made it. */
export async function named({ writing }: Transaction, actor: Actor): Promise<Actor> {
  if (actor.kind !== 'person') return actor
  const people = await listPeople(writing.db)
  const name = people.length > 1 && people.find(({ id }) => id === actor.id)?.name
  return name ? { ...actor, name } : actor
}

export async function taskIn(transaction: Transaction, id: string): Promise<Task> {
  const task = await loadTask(transaction.writing.db, id)
  if (!task) throw new Refusal('missing', 'task_not_found', { id })
  return task
}

/** Stores the change's notices and effects. */
export async function saveFollowUps(
  transaction: Transaction,
  change: Change,
  subject: NoticeSubject,
  host: string,
): Promise<void> {
  const { app, writing, afterCommit } = transaction
  for (const notice of change.notices) await routeNotice(transaction, await addNotice(writing, subject, notice))
  if (change.notices.length > 0) {
    const revision = await markWorkspaceChanged(writing)
    afterCommit.push(() => app.events.emit('changed', { taskId: null, revision }))
  }
  for (const kind of change.effects) await queueEffect(transaction, { subject: subject.id, kind, host })
}

/** Settles the task and writes what changed. A decision that changes nothing costs no write to disk. */
export async function saveChange(transaction: Transaction, before: Task | null, change: TaskChange): Promise<void> {
  const { app, writing, afterCommit } = transaction
  const task = change.unit
  const deadlineAt = settleTask(change)
  if (change.journal.length > 0 || JSON.stringify(before) !== JSON.stringify(task)) {
    const revision = await saveTask(writing, before, task, deadlineAt)
    await appendJournal(writing, task.id, change.journal)
    const stored = { ...task, asks: task.asks.filter(isLive), messages: task.messages.filter(isUnsettled) }
    transaction.changes.push({ before, after: stored, change })
    afterCommit.push(() => {
      app.events.emit('task', task.id, stored)
      app.events.emit('changed', { taskId: task.id, revision })
    })
  } else {
    await setDeadline(writing.db, task.id, deadlineAt)
    // A delivery that is waiting its turn has no reason to try again early.
    change.effects.delete('deliver')
  }
  await saveFollowUps(
    transaction,
    change,
    { kind: 'task', id: task.id, name: task.title, owner: task.owner },
    task.host,
  )
  if (deadlineAt !== null) afterCommit.push(() => app.events.emit('deadline', deadlineAt))
}

export async function applyToTask<Result>(
  transaction: Transaction,
  task: Task,
  actor: Actor,
  rule: (change: TaskChange) => Result,
): Promise<Result> {
  const change = beginChange(task, circumstances(transaction, await named(transaction, actor)))
  followClockBack(change.unit, change.now)
  const result = rule(change)
  await saveChange(transaction, task, change)
  return result
}

export async function applyToWorkspace<Result>(
  transaction: Transaction,
  actor: Actor,
  rule: (change: Change<Workspace>) => Result,
): Promise<Result> {
  const { app, writing } = transaction
  const before = await loadWorkspace(writing.db)
  const change = beginChange(before, circumstances(transaction, await named(transaction, actor)))
  const result = rule(change)
  const revision = await saveWorkspace(writing, before, change.unit)
  await appendJournal(writing, WORKSPACE_ID, change.journal)
  transaction.afterCommit.push(() => app.events.emit('changed', { taskId: null, revision }))
  const name = inWords(text('name_workspace'))
  await saveFollowUps(transaction, change, { kind: 'workspace', id: WORKSPACE_ID, name, owner: null }, ANY_HOST)
  return result
}
