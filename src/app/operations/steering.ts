import * as z from 'zod'
import type { Actor } from '../../rules/actor.ts'
import { retryMessage, withdrawMessage } from '../../rules/messages/queue.ts'
import { unlinkPr } from '../../rules/prs/prs.ts'
import { changeControl } from '../../rules/tasks/control.ts'
import { abandonTask } from '../../rules/tasks/ending.ts'
import { isInterrupted, resumeTask, startTask } from '../../rules/tasks/launch.ts'
import { acceptTask, requestChanges } from '../../rules/tasks/person.ts'
import { stopSession } from '../../rules/tasks/session.ts'
import type { TaskChange } from '../../rules/tasks/task.ts'
import { taskIdsLabelled } from '../../store/task-queries.ts'
import type { App } from '../app.ts'
import { changeTask, decide } from '../decide.ts'
import { readTask } from '../read-task.ts'
import { lookAtEveryHostsPanes, lookAtSession } from '../sensors/sessions.ts'
import { applyToTask, taskIn } from '../transaction.ts'
import { listOf } from '../views/schemas.ts'
import { controlSchema, taskDetailView, taskView } from '../views/task-schemas.ts'
import { viewTask, viewTaskDetail } from '../views/tasks.ts'
import { type Operation, operation, withinMessageLimit, words } from './operation.ts'

const ofTask = z.strictObject({ id: z.string() })
const ofMessage = ofTask.extend({ messageId: z.string() })

/** A person's act on one task, which answers with the task as it then is. */
function taskAct<Input extends z.ZodObject & z.ZodType<{ id: string }>>(
  name: string,
  summary: string,
  input: Input,
  rule: (change: TaskChange, input: z.output<Input>, app: App) => void,
): Operation<Input, typeof taskDetailView> {
  return {
    name,
    summary,
    access: 'write',
    input,
    output: taskDetailView,
    async handle({ app, actor, say }, given) {
      await changeTask(app, given.id, (change) => rule(change, given, app), actor)
      return viewTaskDetail(app, given.id, say)
    },
  }
}

/** Sessions are looked at first: after a reboot none has been missing for long enough to count as closed. */
async function resumeInterrupted(app: App, actor: Actor): Promise<string[]> {
  await lookAtEveryHostsPanes(app)
  return decide(app, async (transaction) => {
    const resumed: string[] = []
    for (const id of await taskIdsLabelled(transaction.writing.db, [
      'session_closed',
      'needs_you',
      'working',
      'idle',
    ])) {
      const task = await taskIn(transaction, id)
      if (!isInterrupted(task)) continue
      await applyToTask(transaction, task, actor, resumeTask)
      resumed.push(id)
    }
    return resumed
  })
}

export const steeringOperations = {
  'POST /api/tasks/{id}/resume': operation({
    name: 'resumeTask',
    summary: 'Continue a closed session in its own conversation, or relaunch an adopted one under Vigie',
    access: 'write',
    input: ofTask,
    output: taskDetailView,
    async handle({ app, actor, say }, { id }) {
      await lookAtSession(app, (await readTask(app, id)).id)
      await changeTask(app, id, resumeTask, actor)
      return viewTaskDetail(app, id, say)
    },
  }),

  'POST /api/resume': operation({
    name: 'resumeAll',
    summary: 'Resume every task whose session was lost before it ended',
    access: 'write',
    input: z.strictObject({}),
    output: listOf(taskView),
    async handle({ app, actor, say }) {
      const tasks = await Promise.all((await resumeInterrupted(app, actor)).map((id) => readTask(app, id)))
      return { items: tasks.map((task) => viewTask(app, task, say)), next: null }
    },
  }),

  'POST /api/tasks/{id}/messages/{messageId}/withdraw': taskAct(
    'withdrawMessage',
    'Withdraw a message that has not left',
    ofMessage,
    (change, { messageId }) => withdrawMessage(change, messageId),
  ),
  'POST /api/tasks/{id}/messages/{messageId}/retry': taskAct(
    'retryMessage',
    'Send a failed message again',
    ofMessage,
    (change, { messageId }) => retryMessage(change, messageId),
  ),
  'POST /api/tasks/{id}/start': taskAct('startTask', 'Start a waiting task at once', ofTask, startTask),
  'POST /api/tasks/{id}/stop': taskAct('stopSession', 'End the session’s processes', ofTask, stopSession),
  'POST /api/tasks/{id}/abandon': taskAct('abandonTask', 'End a task with no result', ofTask, (change) =>
    abandonTask(change),
  ),
  'POST /api/tasks/{id}/accept': taskAct('acceptTask', 'Accept the result, certified or not', ofTask, acceptTask),
  'POST /api/tasks/{id}/request-changes': taskAct(
    'requestChanges',
    'Reopen a finished task with what to change',
    ofTask.extend({ text: words }),
    (change, { text }, app) => requestChanges(change, withinMessageLimit(app, text)),
  ),
  'POST /api/tasks/{id}/control': taskAct(
    'changeControl',
    'Say who follows the task',
    ofTask.extend({ control: controlSchema }),
    (change, { control }) => changeControl(change, control),
  ),
  'DELETE /api/tasks/{id}/prs/{prId}': taskAct(
    'unlinkPr',
    'Take a PR off the task',
    ofTask.extend({ prId: z.string() }),
    (change, { prId }) => unlinkPr(change, prId),
  ),
}
