import type { Ask } from '../../../rules/asks/ask.ts'
import { namesOf } from '../../../rules/consent/index.ts'
import { joinQuestion, takeJoiner } from '../../../rules/following/joining.ts'
import { Refusal } from '../../../rules/refusal.ts'
import type { Task, TaskChange } from '../../../rules/tasks/task.ts'
import { inWords } from '../../../rules/text/words.ts'
import { requireAsk } from '../../answering.ts'
import { requireTidyingWanted } from '../../chat/turn.ts'
import { decide } from '../../decide.ts'
import { catchUp } from '../../sensors/transcripts.ts'
import { applyToTask, taskIn } from '../../transaction.ts'
import { passGate } from '../gate.ts'
import type { ManagerCall } from '../tool.ts'

/** The ask as it stands once its task's transcript has been read. */
async function askOfTask({ app }: ManagerCall, askId: string): Promise<{ ask: Ask; task: Task }> {
  const { task } = await requireAsk(app.store.db, askId)
  if (!task) throw new Refusal('conflict', 'ask_not_on_task', { id: askId })
  await catchUp(app, task.id)
  return { ask: (await requireAsk(app.store.db, askId)).ask, task }
}

/** The same, if this turn may tidy it. */
export async function askToTidy(call: ManagerCall, askId: string): Promise<{ ask: Ask; task: Task }> {
  const { ask, task } = await askOfTask(call, askId)
  await requireTidyingWanted(call, `${namesOf(task)}\n${inWords(ask.title)}`)
  return { ask, task }
}

/** Joins a question of this task, which `ownAskId` finds or raises, to another task's. Both change in one commit. */
export async function joinOnTask(
  call: ManagerCall,
  taskId: string,
  hostAskId: string,
  ownAskId: (change: TaskChange) => string,
): Promise<void> {
  await catchUp(call.app, taskId)
  const host = await askOfTask(call, hostAskId)
  await decide(call.app, async (transaction) => {
    const joiner = await passGate(transaction, call, taskId, (change) => joinQuestion(change, ownAskId(change), host))
    const hostTask = await taskIn(transaction, host.task.id)
    await applyToTask(transaction, hostTask, call.actor, (change) => takeJoiner(change, hostAskId, joiner))
  })
}
