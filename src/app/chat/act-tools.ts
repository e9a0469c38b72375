import { basename } from 'node:path'
import * as z from 'zod'
import { inspectRepository } from '../../host/repository.ts'
import { beginChange } from '../../rules/change.ts'
import { type Act, receiptOf } from '../../rules/chat/act.ts'
import { addReceipt } from '../../rules/chat/conversation.ts'
import type { ChatMessage } from '../../rules/chat/entry.ts'
import { requirePossible } from '../../rules/chat/on-task.ts'
import { propose } from '../../rules/chat/proposals.ts'
import { asksFor } from '../../rules/chat/requests.ts'
import { noteAct, stillStands } from '../../rules/chat/turns.ts'
import { decide } from '../decide.ts'
import { type ManagerTool, managerTool } from '../manager/tool.ts'
import { withinMessageLimit, words } from '../operations/operation.ts'
import { absolutePath } from '../operations/workspace.ts'
import { readTask } from '../read-task.ts'
import { repoName, workspaceName } from '../repo-changes.ts'
import { repoNamed } from '../repos.ts'
import { circumstances, taskIn } from '../transaction.ts'
import { doAct, lookBeforeActing } from './acts.ts'
import { applyToConversation, conversationOf } from './conversations.ts'
import { type ChatCall, otherTaskNames, quote, quotedMessage } from './turn.ts'

/** Does it if their whole message plainly asks for it, and otherwise shows it on a card. */
async function doOrConfirm({ app, actor, turn }: ChatCall, act: Act, message: ChatMessage): Promise<string> {
  const person = turn.person.id
  const taskId = 'taskId' in act ? act.taskId : null
  await lookBeforeActing(app, act)
  return decide(app, async (transaction) => {
    if ('taskId' in act)
      requirePossible(beginChange(await taskIn(transaction, act.taskId), circumstances(transaction, actor)), act)
    const isAskedFor =
      stillStands(await conversationOf(transaction.writing.db, person), message) &&
      asksFor(message.text, act, await otherTaskNames(transaction.writing.db, taskId))
    if (isAskedFor) await doAct(transaction, act, person, message.text)
    return applyToConversation(transaction, person, actor, (change) => {
      noteAct(change, turn.id, `${message.number} ${act.type} ${taskId ?? ('name' in act ? act.name : '')}`)
      if (!isAskedFor) {
        const { id } = propose(change, { kind: 'act', act, words: message.text })
        return `Not done yet: their words do not plainly ask for exactly this, so card ${id} asks them to confirm it.`
      }
      addReceipt(change, { text: receiptOf(act), taskId, evidence: message.text })
      return 'Done, and the person sees its receipt.'
    })
  })
}

function actTool<Shape extends z.ZodRawShape>(
  name: string,
  summary: string,
  shape: Shape,
  actOf: (call: ChatCall, input: z.output<z.ZodObject<Shape>>, message: ChatMessage) => Promise<Act>,
): ManagerTool {
  return managerTool({
    name,
    summary,
    input: z.strictObject({ ...shape, quote }) as z.ZodObject,
    lanes: ['chat'],
    async handle(call, input) {
      const message = await quotedMessage(call, String(input.quote))
      return doOrConfirm(call, await actOf(call, input as z.output<z.ZodObject<Shape>>, message), message)
    },
  })
}

async function onTask({ app }: ChatCall, id: string): Promise<{ taskId: string; title: string }> {
  const task = await readTask(app, id)
  return { taskId: task.id, title: task.title }
}

function wordsTool(name: string, summary: string, type: 'tell' | 'amend'): ManagerTool {
  const text = words
    .optional()
    .describe('Your own wording, which the agent is told is yours. Left out, their whole message goes, as theirs')
  return actTool(name, summary, { task: z.string(), text }, async (call, given, message) => ({
    type,
    ...(await onTask(call, given.task)),
    words: withinMessageLimit(call.app, given.text ?? message.text),
    by: given.text === undefined ? 'person' : 'manager',
  }))
}

export const actTools = [
  wordsTool('tell_task', 'Send a task’s agent a message, at the person’s request.', 'tell'),
  wordsTool('amend_task', 'Change a task’s instructions for good, at the person’s request.', 'amend'),
  actTool(
    'cancel_task',
    'Abandon a task. This is final; its branch is kept.',
    { task: z.string() },
    async (call, { task }) => ({
      type: 'cancel',
      ...(await onTask(call, task)),
    }),
  ),
  actTool('resume_task', 'Resume a task whose session has closed.', { task: z.string() }, async (call, { task }) => ({
    type: 'resume',
    ...(await onTask(call, task)),
  })),
  actTool(
    'add_repo',
    'Add a repository, by its path.',
    { path: words, name: repoName.optional() },
    async (_, given) => {
      const { root } = await inspectRepository(absolutePath(given.path))
      return { type: 'add_repo', path: root, written: given.path, name: given.name ?? basename(root) }
    },
  ),
  actTool(
    'remove_repo',
    'Forget a repository. Nothing on disk is touched.',
    { name: z.string() },
    async ({ app }, { name }) => ({
      type: 'remove_repo',
      name: (await repoNamed(app, name)).name,
    }),
  ),
  actTool('rename_repo', 'Rename a repository.', { name: z.string(), to: repoName }, async ({ app }, { name, to }) => ({
    type: 'rename_repo',
    name: (await repoNamed(app, name)).name,
    to,
  })),
  actTool('rename_workspace', 'Rename the workspace.', { to: workspaceName }, async (_, { to }) => ({
    type: 'rename_workspace',
    to,
  })),
]
