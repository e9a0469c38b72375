import { SERVER } from '../../rules/actor.ts'
import { absorbTask } from '../../rules/tasks/adoption.ts'
import { subtaskAbsorbed } from '../../rules/tasks/subtasks.ts'
import type { Task } from '../../rules/tasks/task.ts'
import { isLost, lossChanged } from '../../rules/workspace/workspace.ts'
import { taskIdsOfConversation } from '../../store/task-queries.ts'
import { retireAbsorbed } from '../../store/tasks.ts'
import { applyToTask, applyToWorkspace, type Transaction, taskIn } from '../transaction.ts'
import { fillSlots } from './slots.ts'

async function isBelow(transaction: Transaction, task: Task, ancestor: Task): Promise<boolean> {
  const parent = task.parent && (await taskIn(transaction, task.parent))
  return parent ? parent.id === ancestor.id || isBelow(transaction, parent, ancestor) : false
}

async function absorb(transaction: Transaction, survivorId: string, absorbed: Task): Promise<void> {
  const { app, writing, afterCommit } = transaction
  if (absorbed.parent) {
    const parent = await taskIn(transaction, absorbed.parent)
    await applyToTask(transaction, parent, SERVER, (change) => subtaskAbsorbed(change, absorbed.id))
  }
  // Read before the other's messages are handed to it.
  const survivor = await taskIn(transaction, survivorId)
  const revision = await retireAbsorbed(writing, absorbed.id, survivorId)
  afterCommit.push(() => {
    app.events.emit('task', absorbed.id, null)
    app.events.emit('changed', { taskId: absorbed.id, revision })
  })
  await applyToTask(transaction, survivor, SERVER, (change) => absorbTask(change, absorbed))
  if (isLost(absorbed)) await applyToWorkspace(transaction, SERVER, (change) => lossChanged(change, absorbed, false))
  await fillSlots(transaction)
}

/**
 * Makes one task of those that are in one conversation. The one that has just moved there survives, unless the other
 * is its ancestor, or the only one of the two that Vigie runs.
 */
export async function mergeTwins(transaction: Transaction, moved: Task): Promise<void> {
  const ids = await taskIdsOfConversation(transaction.writing.db, moved.conversation?.id ?? '')
  for (const id of ids.filter((other) => other !== moved.id)) {
    const [mover, twin] = [await taskIn(transaction, moved.id), await taskIn(transaction, id)]
    if (mover.id === twin.id) continue
    const yields = (mover.readOnly && !twin.readOnly) || (await isBelow(transaction, mover, twin))
    await (yields ? absorb(transaction, twin.id, mover) : absorb(transaction, mover.id, twin))
  }
}
