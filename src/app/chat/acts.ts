import { type Actor, MANAGER } from '../../rules/actor.ts'
import type { Act } from '../../rules/chat/act.ts'
import { applyAct, isManagersWords } from '../../rules/chat/on-task.ts'
import type { App } from '../app.ts'
import { addRepository, removeRepository, renameRepository, renameWorkspace } from '../repo-changes.ts'
import { lookAtSession } from '../sensors/sessions.ts'
import { catchUp } from '../sensors/transcripts.ts'
import { applyToTask, type Transaction, taskIn } from '../transaction.ts'

/** The person may have typed to the agent, or its session have gone, a moment ago. */
export async function lookBeforeActing(app: App, act: Act): Promise<void> {
  if ('taskId' in act) await (act.type === 'resume' ? lookAtSession : catchUp)(app, act.taskId)
}

/** Words that the manager wrote stay the manager's, even once the person has approved their card. */
export async function doAct(transaction: Transaction, act: Act, person: string, asked: string): Promise<void> {
  const actor: Actor = isManagersWords(act) ? MANAGER : { kind: 'person', id: person }
  if ('taskId' in act)
    await applyToTask(transaction, await taskIn(transaction, act.taskId), actor, (change) =>
      applyAct(change, act, asked),
    )
  else if (act.type === 'add_repo') await addRepository(transaction, actor, act.path, act.name)
  else if (act.type === 'remove_repo') await removeRepository(transaction, actor, act.name)
  else if (act.type === 'rename_repo') await renameRepository(transaction, actor, act.name, act.to)
  else await renameWorkspace(transaction, actor, act.to)
}
