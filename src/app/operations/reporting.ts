import type * as z from 'zod'
import { AGENT } from '../../rules/actor.ts'
import { amendmentWords, standingAmendments } from '../../rules/amendments/amendments.ts'
import { isOpen } from '../../rules/asks/ask.ts'
import { Refusal } from '../../rules/refusal.ts'
import { controlNote } from '../../rules/tasks/control.ts'
import { isNewReport } from '../../rules/tasks/reports.ts'
import type { Task, TaskChange } from '../../rules/tasks/task.ts'
import { type Text, text } from '../../rules/text/text.ts'
import { inWords } from '../../rules/text/words.ts'
import { adapterOf } from '../agents.ts'
import { changeTask } from '../decide.ts'
import { readTask } from '../read-task.ts'
import { catchUp } from '../sensors/transcripts.ts'
import type { reportReplyView } from '../views/task-schemas.ts'
import type { TaskCall } from './operation.ts'

type Reply = z.infer<typeof reportReplyView>

export function reply(task: Task, message: Text): Reply {
  return { message: `${inWords(message)}\n${inWords(controlNote(task))}`, control: task.control }
}

export function report({ app, taskId, reportId }: TaskCall, rule: (change: TaskChange) => Text): Promise<Reply> {
  return changeTask(
    app,
    taskId,
    (change) => reply(change.unit, isNewReport(change, reportId) ? rule(change) : text('reply_repeated')),
    AGENT,
  )
}

/** What speaks for the whole task is the main agent's to say. */
export async function mainAgentReport(call: TaskCall, rule: (change: TaskChange) => Text): Promise<Reply> {
  const task = await readTask(call.app, call.taskId)
  if (adapterOf(task.agent).isSubagentCall?.(task, call.meta)) throw new Refusal('forbidden', 'report_from_subagent')
  // What a person typed just before must count first, or the report would close their question as "moved on".
  await catchUp(call.app, task.id)
  return report(call, rule)
}

export function statusOf(task: Task): Text {
  const items = [
    ...task.steps.map((step) => text('status_step', { status: step.status, step: step.text })),
    ...standingAmendments(task)
      .filter(({ status }) => status === 'applied')
      .map(amendmentWords),
    ...task.subtasks.map((subtask) => text('status_subtask', { ...subtask })),
    ...task.tickets.map(({ id, state, subject }) => text('status_ticket', { id, state, subject })),
    ...task.asks.filter(isOpen).map(({ id, kind, title }) => text('status_ask', { id, kind, title })),
    ...(task.certificate?.checks ?? []).map(({ name, result, detail }) =>
      text('status_check', { name, result, detail }),
    ),
  ]
  const { branch, base } = task.workplace
  return text('reply_status', {
    title: task.title,
    label: task.status.label,
    branch: branch ?? '-',
    base: base ?? '-',
    items,
  })
}
