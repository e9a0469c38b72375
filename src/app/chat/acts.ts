import { type Actor, MANAGER } from '../../rules/actor.ts'
import { amendTask } from '../../rules/amendments/amendments.ts'
import { record } from '../../rules/change.ts'
import type { Act } from '../../rules/chat/act.ts'
import { queueMessage } from '../../rules/messages/queue.ts'
import { Refusal } from '../../rules/refusal.ts'
import { isPersonAtTerminal } from '../../rules/tasks/control.ts'
import { abandonTask, requireNotEnded } from '../../rules/tasks/ending.ts'
import { canResume, resumeTask } from '../../rules/tasks/launch.ts'
import { tellAgent } from '../../rules/tasks/person.ts'
import type { TaskChange } from '../../rules/tasks/task.ts'
import { text, verbatim } from '../../rules/text/text.ts'
import type { App } from '../app.ts'
import { addRepository, removeRepository, renameRepository, renameWorkspace } from '../repo-changes.ts'
import { lookAtSession } from '../sensors/sessions.ts'
import { catchUp } from '../sensors/transcripts.ts'
import { applyToTask, type Transaction, taskIn } from '../transaction.ts'

type TaskAct = Extract<Act, { taskId: string }>

export function isManagersWords(act: Act): boolean {
  return 'by' in act && act.by === 'manager'
}

/** What would stop the act, so that no card is shown for one that could not be done. */
export function requirePossible(change: TaskChange, act: TaskAct): void {
  const { unit: task, now, policy } = change
  if (act.type === 'resume' && !canResume(task)) throw new Refusal('conflict', 'chat_nothing_to_resume')
  if (act.type === 'cancel' || isManagersWords(act)) requireNotEnded(change)
  if (!isManagersWords(act)) return
  if (task.control === 'human' || task.readOnly) throw new Refusal('forbidden', 'chat_human_control')
  if (isPersonAtTerminal(task, now, policy)) throw new Refusal('forbidden', 'chat_standing_back')
}

function actOnTask(change: TaskChange, act: TaskAct, asked: string): void {
  requirePossible(change, act)
  record(change, text('journal_asked_in_chat'), verbatim(asked))
  if (!('words' in act)) (act.type === 'cancel' ? abandonTask : resumeTask)(change)
  else if (act.type === 'amend') amendTask(change, act.words, null)
  else if (act.by === 'person') tellAgent(change, verbatim(act.words))
  else queueMessage(change, { purpose: 'words', body: verbatim(act.words) })
}

/** The person may have typed to the agent, or its session have gone, a moment ago. */
export async function lookBeforeActing(app: App, act: Act): Promise<void> {
  if ('taskId' in act) await (act.type === 'resume' ? lookAtSession : catchUp)(app, act.taskId)
}

/** Words that the manager wrote stay the manager's, even once the person has approved their card. */
export async function doAct(transaction: Transaction, act: Act, person: string, asked: string): Promise<void> {
  const actor: Actor = isManagersWords(act) ? MANAGER : { kind: 'person', id: person }
  if ('taskId' in act)
    await applyToTask(transaction, await taskIn(transaction, act.taskId), actor, (change) =>
      actOnTask(change, act, asked),
    )
  else if (act.type === 'add_repo') await addRepository(transaction, actor, act.path, act.name)
  else if (act.type === 'remove_repo') await removeRepository(transaction, actor, act.name)
  else if (act.type === 'rename_repo') await renameRepository(transaction, actor, act.name, act.to)
  else await renameWorkspace(transaction, actor, act.to)
}
