import { type Actor, SERVER } from '../rules/actor.ts'
import type { Change, Unit } from '../rules/change.ts'
import { awaitedIds, dependencyChanged } from '../rules/tasks/dependencies.ts'
import { waitsOnlyForSlot } from '../rules/tasks/launch.ts'
import { holdsSlot, parentChanged, subtaskChanged, subtaskState } from '../rules/tasks/subtasks.ts'
import type { Task, TaskChange } from '../rules/tasks/task.ts'
import { isLost, lossChanged } from '../rules/workspace/workspace.ts'
import { queuedTasks } from '../store/task-queries.ts'
import type { App } from './app.ts'
import { fillSlots } from './tasks/slots.ts'
import { mergeTwins } from './tasks/twins.ts'
import { applyToTask, applyToWorkspace, type Transaction, taskIn } from './transaction.ts'
import { applyToUnit, readUnit } from './units/changes.ts'
import type { UnitKind } from './units/kind.ts'
import { watchers } from './watchers.ts'

async function tellDependents(transaction: Transaction, ended: Task): Promise<void> {
  for (const queued of await queuedTasks(transaction.writing.db)) {
    if (awaitedIds(queued, ended).length === 0) continue
    await applyToTask(transaction, await taskIn(transaction, queued.id), SERVER, (change) =>
      dependencyChanged(change, ended),
    )
  }
}

async function tellFamily(transaction: Transaction, before: Task, after: Task): Promise<void> {
  if (after.parent && subtaskState(after) !== subtaskState(before)) {
    await applyToTask(transaction, await taskIn(transaction, after.parent), SERVER, (change) =>
      subtaskChanged(change, after),
    )
  }
  if (after.workplace.state === before.workplace.state && (!after.ending || before.ending)) return
  for (const { id } of after.subtasks) {
    await applyToTask(transaction, await taskIn(transaction, id), SERVER, (change) => parentChanged(change, after))
  }
}

/** What one unit's change means for the others, in the same commit. */
async function drawConsequences(transaction: Transaction): Promise<void> {
  for (let next = transaction.changes.shift(); next; next = transaction.changes.shift()) {
    const { before, after } = next
    if (isLost(after) !== (before !== null && isLost(before))) {
      await applyToWorkspace(transaction, SERVER, (change) => lossChanged(change, after, isLost(after)))
    }
    if (before) await tellFamily(transaction, before, after)
    if (after.ending && !before?.ending) await tellDependents(transaction, after)
    if (after.conversation && after.conversation.id !== before?.conversation?.id) await mergeTwins(transaction, after)
    const hasLeftSlot = before !== null && holdsSlot(before) && !holdsSlot(after)
    if (hasLeftSlot || waitsOnlyForSlot(after)) await fillSlots(transaction)
    for (const watcher of watchers) await watcher.task?.(transaction, next)
  }
  const changedUnit = transaction.unitChanges.shift()
  if (!changedUnit) return
  for (const watcher of watchers) await watcher.unit?.(transaction, changedUnit)
  await drawConsequences(transaction)
}

/** The one way to write. Live updates and effects follow only once the commit is on disk. */
export async function decide<Result>(app: App, work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
  const { result, afterCommit } = await app.store.write(async (writing) => {
    const transaction: Transaction = { app, writing, changes: [], unitChanges: [], afterCommit: [] }
    const result = await work(transaction)
    await drawConsequences(transaction)
    return { result, afterCommit: transaction.afterCommit }
  })
  for (const announce of afterCommit) announce()
  return result
}

export function changeTask<Result>(
  app: App,
  id: string,
  rule: (change: TaskChange) => Result,
  actor: Actor = SERVER,
): Promise<Result> {
  return decide(app, async (transaction) => applyToTask(transaction, await taskIn(transaction, id), actor, rule))
}

export function changeUnit<U extends Unit, Result>(
  app: App,
  kind: UnitKind<U>,
  id: string,
  rule: (change: Change<U>) => Result,
  actor: Actor = SERVER,
): Promise<Result> {
  return decide(app, async (transaction) =>
    applyToUnit(transaction, kind, await readUnit(transaction.writing.db, kind, id), actor, rule),
  )
}
