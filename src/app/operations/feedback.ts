import * as z from 'zod'
import { AGENT } from '../../rules/actor.ts'
import { record } from '../../rules/change.ts'
import { Refusal } from '../../rules/refusal.ts'
import { text, verbatim } from '../../rules/text/text.ts'
import { type Feedback, findFeedback, listFeedback, nextFeedbackNumber, saveFeedback } from '../../store/feedback.ts'
import { listPeople, type Person } from '../../store/people.ts'
import { markWorkspaceChanged } from '../../store/workspace.ts'
import { decide } from '../decide.ts'
import { applyToTask, type Transaction, taskIn } from '../transaction.ts'
import { iso } from '../views/format.ts'
import { actor, listOf, time } from '../views/schemas.ts'
import { reportReplyView } from '../views/task-schemas.ts'
import { operation, paging, words } from './operation.ts'
import { reply } from './reporting.ts'

const id = z.coerce
  .number<number>()
  .int()
  .min(1)
  .max(2 ** 31)

const feedbackView = z.object({
  id: z.number(),
  text: z.string(),
  author: z.string(),
  at: time,
  handled: z.object({ at: time, by: actor, taskId: z.string().nullable(), pr: z.string().nullable() }).nullable(),
})

function viewFeedback({ number, text, author, at, handled }: Feedback, people: Person[]): z.infer<typeof feedbackView> {
  return {
    id: number,
    text,
    author: people.find((person) => person.id === author)?.name ?? author,
    at: iso(at),
    handled: handled && { at: iso(handled.at), by: handled.actor.kind, taskId: handled.taskId, pr: handled.pr },
  }
}

async function save(
  { app, writing, afterCommit }: Transaction,
  feedback: Feedback,
): Promise<z.infer<typeof feedbackView>> {
  await saveFeedback(writing.db, feedback)
  const revision = await markWorkspaceChanged(writing)
  afterCommit.push(() => app.events.emit('changed', { taskId: null, revision }))
  return viewFeedback(feedback, await listPeople(writing.db))
}

/** Whoever handled it first keeps the credit. */
async function mark(
  transaction: Transaction,
  number: number,
  handled: Feedback['handled'],
): Promise<z.infer<typeof feedbackView>> {
  const feedback = await findFeedback(transaction.writing.db, number)
  if (!feedback) throw new Refusal('missing', 'feedback_not_found', { id: String(number) })
  return save(transaction, { ...feedback, handled: handled && (feedback.handled ?? handled) })
}

export const feedbackOperations = {
  'GET /api/feedback': operation({
    name: 'listFeedback',
    summary: 'List feedback, newest first',
    access: 'read',
    input: z.strictObject({ ...paging, status: z.enum(['open', 'handled']).default('open') }),
    output: listOf(feedbackView),
    async handle({ app }, { status, ...page }) {
      const { items, next } = await listFeedback(app.store.db, status === 'handled', page)
      const people = await listPeople(app.store.db)
      return { items: items.map((feedback) => viewFeedback(feedback, people)), next }
    },
  }),

  'POST /api/feedback': operation({
    name: 'leaveFeedback',
    summary: 'Leave feedback. Viewers can too',
    access: 'own',
    status: 201,
    input: z.strictObject({ text: words.max(10_000) }),
    output: feedbackView,
    handle: ({ app, person }, { text }) =>
      decide(app, async (transaction) => {
        const number = await nextFeedbackNumber(transaction.writing.db)
        return save(transaction, { number, text, author: person.id, at: app.clock.now(), handled: null })
      }),
  }),

  'POST /api/feedback/{id}': operation({
    name: 'markFeedback',
    summary: 'Mark feedback as handled, or put it back on the list',
    access: 'write',
    input: z.strictObject({ id, handled: z.boolean() }),
    output: feedbackView,
    handle: ({ app, actor }, { id, handled }) =>
      decide(app, (transaction) =>
        mark(transaction, id, handled ? { at: app.clock.now(), actor, taskId: null, pr: null } : null),
      ),
  }),

  'POST /api/report/resolve_feedback': operation({
    name: 'resolve_feedback',
    summary: 'Mark a numbered piece of feedback as handled, once you have shipped its fix.',
    access: 'task',
    input: z.strictObject({
      id,
      pr: words.max(2000).optional().describe('The URL of your PR with the fix. Left out, your latest'),
    }),
    output: reportReplyView,
    handle: ({ app, taskId }, { id, pr: named }) =>
      decide(app, async (transaction) => {
        const task = await taskIn(transaction, taskId)
        const own = [
          ...task.claimedPrs.filter(({ missing }) => !missing),
          ...task.prs.flatMap(({ hosted }) => hosted ?? []),
        ].map(({ url }) => url)
        if (named !== undefined && !own.includes(named))
          throw new Refusal('invalid', 'feedback_pr_not_own', { pr: named })
        const pr = named ?? own.at(-1) ?? null
        await mark(transaction, id, { at: app.clock.now(), actor: AGENT, taskId: task.id, pr })
        const entry = text('journal_feedback_resolved', { id: String(id) })
        await applyToTask(transaction, task, AGENT, (change) =>
          record(change, entry, pr === null ? null : verbatim(pr)),
        )
        return reply(task, text('reply_feedback_resolved', { id: String(id) }))
      }),
  }),
}
