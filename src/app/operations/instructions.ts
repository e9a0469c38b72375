import * as z from 'zod'
import { personOf } from '../../rules/actor.ts'
import { amendTask } from '../../rules/amendments/amendments.ts'
import { answerTaskAsk } from '../../rules/asks/answers.ts'
import { shortHash } from '../../rules/prs/pr.ts'
import { Refusal } from '../../rules/refusal.ts'
import { requestChanges, tellAgent } from '../../rules/tasks/person.ts'
import { replyTarget } from '../../rules/tasks/subtasks.ts'
import type { Task, TaskChange } from '../../rules/tasks/task.ts'
import { text, verbatim } from '../../rules/text/text.ts'
import type { Say } from '../../rules/text/words.ts'
import { inWords } from '../../rules/text/words.ts'
import { changeTask } from '../decide.ts'
import { readTask } from '../read-task.ts'
import { catchUp } from '../sensors/transcripts.ts'
import { descendantsOf } from '../tasks/family.ts'
import { diffOfTask } from '../tasks/task-diff.ts'
import { viewAmendment } from '../views/completion.ts'
import { amendmentView, diffView, receiptView } from '../views/completion-schemas.ts'
import { iso } from '../views/format.ts'
import { taskDetailView } from '../views/task-schemas.ts'
import { viewMessage, viewTaskDetail } from '../views/tasks.ts'
import { operation, type PersonCall, withinMessageLimit, words } from './operation.ts'

type Receipt = z.infer<typeof receiptView>

const ofTask = z.strictObject({ id: z.string() })

const lineComment = z.strictObject({
  path: words,
  line: z.number().int().min(1),
  side: z.enum(['old', 'new']).default('new').describe('`old` for a removed line'),
  text: words,
})

/** An answer to a dialog travels as no message, so its receipt is made from the ask. */
function answerReceipt({ unit: task, now, actor }: TaskChange, askId: string, answer: string, say: Say): Receipt {
  const message = task.messages.findLast((candidate) => candidate.askId === askId)
  const times = { createdAt: iso(now), statusAt: iso(now) }
  const toDialog = { id: askId, sender: 'person', text: answer, status: 'sent', why: null, ...times } as const
  return {
    ...(message ? viewMessage(message, say) : { ...toDialog, person: personOf(actor), can: [] }),
    taskId: task.id,
    taskTitle: task.title,
    askId,
  }
}

async function reply(
  { app, person, actor, say }: PersonCall,
  parent: Task,
  said: string,
  isDirect: boolean,
): Promise<Receipt> {
  if (!isDirect) for (const { id } of await descendantsOf(app, parent)) await catchUp(app, id)
  const target = isDirect ? null : replyTarget(parent, await descendantsOf(app, parent))
  if (!target) {
    const message = await changeTask(app, parent.id, (change) => tellAgent(change, verbatim(said)), actor)
    return { ...viewMessage(message, say), taskId: parent.id, taskTitle: parent.title, askId: null }
  }
  const { task, ask } = target
  if (person.role !== 'owner' && task.owner !== person.id)
    throw new Refusal('forbidden', 'reply_not_your_task', { id: task.id })
  const forward = (change: TaskChange): Receipt => {
    answerTaskAsk(change, { askId: ask.id, version: ask.version, answer: said, asText: true })
    return answerReceipt(change, ask.id, said, say)
  }
  return changeTask(app, task.id, forward, actor)
}

export const instructionOperations = {
  'POST /api/tasks/{id}/messages': operation({
    name: 'tellAgent',
    summary: 'Send the agent a message. To a parent that only waits on one subtask’s question, it answers that',
    access: 'write',
    status: 201,
    input: ofTask.extend({ text: words, direct: z.boolean().default(false).describe('Never pass it to a subtask') }),
    output: receiptView,
    handle: async (call, { id, text: said, direct }) =>
      reply(call, await readTask(call.app, id), withinMessageLimit(call.app, said), direct),
  }),

  'POST /api/tasks/{id}/amendments': operation({
    name: 'amendTask',
    summary: 'Change a task’s instructions for good. It supersedes the amendments that are still pending',
    access: 'write',
    status: 201,
    input: ofTask.extend({
      text: words,
      supersedes: z
        .array(z.number().int())
        .optional()
        .describe('The pending ones that the person saw; any other is a 409'),
    }),
    output: amendmentView.extend({ superseded: z.array(z.number()) }),
    handle: ({ app, actor }, { id, text: said, supersedes = null }) =>
      changeTask(
        app,
        id,
        (change) => {
          const superseded = change.unit.amendments
            .filter(({ status }) => status === 'pending')
            .map(({ number }) => number)
          return { ...viewAmendment(amendTask(change, withinMessageLimit(app, said), supersedes)), superseded }
        },
        actor,
      ),
  }),

  'GET /api/tasks/{id}/diff': operation({
    name: 'readDiff',
    summary: 'What the task’s commits change',
    access: 'read',
    input: ofTask,
    output: diffView,
    handle: ({ app }, { id }) => diffOfTask(app, id),
  }),

  'POST /api/tasks/{id}/comments': operation({
    name: 'commentOnDiff',
    summary: 'Send line comments as one message. On a finished task this requests changes',
    access: 'write',
    input: ofTask.extend({
      commit: z
        .string()
        .regex(/^[0-9a-f]{7,64}$/)
        .describe('The head of the diff that was read'),
      comments: z.array(lineComment).min(1).max(200),
      text: words.optional().describe('A closing word'),
    }),
    output: taskDetailView,
    async handle({ app, actor, say }, { id, commit, comments, text: closing }) {
      const items = comments.map(({ path, line, side, text: said }) =>
        text(side === 'old' ? 'review_comment_removed' : 'review_comment', { path, line: String(line), words: said }),
      )
      const review = withinMessageLimit(
        app,
        inWords(text('tell_review', { commit: shortHash(commit), items, closing: closing ? `\n${closing}` : '' })),
      )
      const send = (change: TaskChange): void => {
        if (change.unit.finish || change.unit.accepted) requestChanges(change, review)
        else tellAgent(change, verbatim(review))
      }
      await changeTask(app, id, send, actor)
      return viewTaskDetail(app, id, say)
    },
  }),
}
