import type { Actor } from '../rules/actor.ts'
import { beginChange, type Change, type Circumstances } from '../rules/change.ts'
import { isUnsettled } from '../rules/messages/message.ts'
import { Refusal } from '../rules/refusal.ts'
import { settleTask } from '../rules/tasks/settle.ts'
import type { Task, TaskChange } from '../rules/tasks/task.ts'
import { WORKSPACE_ID, type Workspace } from '../rules/workspace/workspace.ts'
import { addEffect } from '../store/records.ts'
import { setDeadline } from '../store/task-queries.ts'
import {
  appendJournal,
  isLive,
  loadTask,
  loadWorkspace,
  saveTask,
  saveWorkspace,
  type Writing,
} from '../store/units.ts'
import type { App } from './app.ts'

/** One operation's reads and writes. It may change several units, and commits all or none. */
export interface Transaction {
  app: App
  writing: Writing
  /** Tasks whose change may concern other units. */
  changes: { before: Task | null; after: Task }[]
  afterCommit: (() => void)[]
}

export function circumstances({ app }: Transaction, actor: Actor): Circumstances {
  return { now: app.clock.now(), actor, policy: app.policy }
}

export async function taskIn(transaction: Transaction, id: string): Promise<Task> {
  const task = await loadTask(transaction.writing.db, id)
  if (!task) throw new Refusal('missing', 'task_not_found', { id })
  return task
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
    transaction.changes.push({ before, after: stored })
    afterCommit.push(() => {
      app.events.emit('task', task.id, stored)
      app.events.emit('changed', { taskId: task.id, revision })
    })
  } else {
    await setDeadline(writing.db, task.id, deadlineAt)
    // A delivery that is waiting its turn has no reason to try again early.
    change.effects.delete('deliver')
  }
  for (const kind of change.effects) {
    const effect = { subject: task.id, kind, revision: ++writing.revision }
    await addEffect(writing.db, effect, task.host)
    afterCommit.push(() => app.jobs.offer(effect))
  }
  if (deadlineAt !== null) afterCommit.push(() => app.events.emit('deadline', deadlineAt))
}

export async function applyToTask<Result>(
  transaction: Transaction,
  task: Task,
  actor: Actor,
  rule: (change: TaskChange) => Result,
): Promise<Result> {
  const change = beginChange(task, circumstances(transaction, actor))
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
  const change = beginChange(before, circumstances(transaction, actor))
  const result = rule(change)
  const revision = await saveWorkspace(writing, before, change.unit)
  await appendJournal(writing, WORKSPACE_ID, change.journal)
  transaction.afterCommit.push(() => app.events.emit('changed', { taskId: null, revision }))
  return result
}
