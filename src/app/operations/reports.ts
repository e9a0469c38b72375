import * as z from 'zod'
import { AGENT } from '../../rules/actor.ts'
import {
  isNewReport,
  reportAsk,
  reportFiles,
  reportFinish,
  reportMilestone,
  reportResolved,
  reportSteps,
} from '../../rules/tasks/reports.ts'
import { closeWithSession } from '../../rules/tasks/session.ts'
import { text } from '../../rules/text/text.ts'
import { decide } from '../decide.ts'
import { keepFiles } from '../delivered-files.ts'
import { planLaunch } from '../launching.ts'
import { readTask } from '../read-task.ts'
import { applyToTask, taskIn } from '../transaction.ts'
import { reportReplyView, stepSchema } from '../views/task-schemas.ts'
import { moment, operation, timeOf, withinMessageLimit, words } from './operation.ts'
import { mainAgentReport, reply, report, statusOf } from './reporting.ts'

export const reportOperations = {
  'POST /api/report/status': operation({
    name: 'status',
    summary: 'Read your task: its steps, open asks, last certificate, and who has control.',
    access: 'task',
    input: z.strictObject({}),
    output: reportReplyView,
    async handle({ app, taskId }) {
      const task = await readTask(app, taskId)
      return reply(task, statusOf(task))
    },
  }),

  'POST /api/report/set_steps': operation({
    name: 'set_steps',
    summary: 'Declare the whole list of your steps, again whenever one changes status.',
    access: 'task',
    input: z.strictObject({
      steps: z
        .array(
          z.union([
            words.max(500),
            stepSchema.extend({ text: words.max(500), status: stepSchema.shape.status.default('pending') }),
          ]),
        )
        .max(100),
    }),
    output: reportReplyView,
    handle: (call, { steps }) =>
      mainAgentReport(call, (change) => {
        reportSteps(
          change,
          steps.map((step) => (typeof step === 'string' ? { text: step, status: 'pending' } : step)),
        )
        return text('reply_steps')
      }),
  }),

  'POST /api/report/milestone': operation({
    name: 'milestone',
    summary: 'Report real progress in one sentence. It never ends the task, and it closes your earlier questions.',
    access: 'task',
    input: z.strictObject({ text: words, pr: words.max(2000).optional().describe('The URL of a PR that it concerns') }),
    output: reportReplyView,
    handle: (call, input) =>
      mainAgentReport(call, (change) => {
        reportMilestone(change, withinMessageLimit(call.app, input.text), input.pr ?? null)
        return text(input.pr === undefined ? 'reply_milestone' : 'reply_milestone_link')
      }),
  }),

  'POST /api/report/ask': operation({
    name: 'ask',
    summary: 'Put a question or a blocker to the person. It returns at once; the answer comes later, as a message.',
    access: 'task',
    input: z.strictObject({
      question: words,
      choices: z.array(words.max(500)).max(26).default([]),
      key: words.max(200).optional().describe('Asking again with the same key rewords the open ask'),
      kind: z.enum(['question', 'blocker']).default('question'),
      default: words.max(500).optional().describe('The answer that you would choose'),
      due: moment.optional().describe('If nobody has answered by then, the ask closes and you are told'),
    }),
    output: reportReplyView,
    handle: (call, { question, choices, key = null, kind, default: preferred = null, due }) =>
      mainAgentReport(call, (change) => {
        const asked = { question: withinMessageLimit(call.app, question), choices, key, default: preferred }
        const dueAt = due === undefined ? null : timeOf(due)
        const ask = reportAsk(change, {
          ...asked,
          blocker: kind === 'blocker',
          dueAt,
        })
        if (call.keptAt !== null) closeWithSession(change, [ask])
        return text(dueAt !== null && dueAt <= change.now ? 'reply_asked_past_due' : 'reply_asked', { id: ask.id })
      }),
  }),

  'POST /api/report/resolve_ask': operation({
    name: 'resolve_ask',
    summary: 'Close one of your asks, because you have what you needed.',
    access: 'task',
    input: z.strictObject({
      id: words.optional().describe('The ask’s id. Not needed when only one is open'),
      key: words.optional().describe('Or the key that you gave it'),
      how: words.max(2000).optional().describe('How it was settled'),
    }),
    output: reportReplyView,
    handle: (call, { id, key, how = null }) =>
      report(call, (change) => {
        reportResolved(change, id ?? key ?? null, how)
        return text('reply_resolved')
      }),
  }),

  'POST /api/report/deliver': operation({
    name: 'deliver',
    summary: 'Hand over files that are a result and do not belong in a commit, such as a report. Vigie keeps a copy.',
    access: 'task',
    input: z.strictObject({ paths: z.array(words).min(1).max(100).describe('Absolute, or relative to the worktree') }),
    output: reportReplyView,
    async handle(call, { paths }) {
      const { workplace } = await readTask(call.app, call.taskId)
      const files = await keepFiles(call.app, workplace.path, paths)
      return report(call, (change) => {
        reportFiles(change, files)
        return text('reply_delivered', { count: files.length })
      })
    },
  }),

  'POST /api/report/add_subtask': operation({
    name: 'add_subtask',
    summary:
      'Give a part of the work to another agent. It starts from your last commit; when it has finished, merge its branch.',
    access: 'task',
    input: z.strictObject({
      prompt: words.describe('All that it needs to know: it sees none of your conversation'),
      title: words.optional(),
      agent: z.string().optional().describe('Yours, if left out'),
    }),
    output: reportReplyView,
    async handle({ app, taskId, reportId }, input) {
      const parent = await readTask(app, taskId)
      const isSameAgent = (input.agent ?? parent.agent) === parent.agent
      // Full autonomy, and the right to merge, are only ever given by a person.
      const autonomy = isSameAgent && parent.autonomy !== 'default' ? 'edits' : 'default'
      const inherited = {
        model: (isSameAgent && parent.model) || undefined,
        autonomy,
        plan: false,
        mayMergeAndDeploy: false,
      } as const
      const create = await planLaunch(
        app,
        { ...input, ...inherited, parent: parent.id, dependsOn: [] },
        parent.owner,
        AGENT,
      )
      return decide(app, async (transaction) => {
        const isNew = await applyToTask(transaction, await taskIn(transaction, taskId), AGENT, (change) =>
          isNewReport(change, reportId),
        )
        return reply(
          parent,
          isNew ? text('reply_subtask_added', { id: await create(transaction) }) : text('reply_repeated'),
        )
      })
    },
  }),

  'POST /api/report/finish': operation({
    name: 'finish',
    summary:
      'Say that the task is complete, once all is committed or delivered. Vigie checks; the verdict follows as a message.',
    access: 'task',
    input: z.strictObject({ summary: words.describe('What you did, for the person who will review it') }),
    output: reportReplyView,
    handle: (call, { summary }) =>
      mainAgentReport(call, (change) => {
        if (!reportFinish(change, withinMessageLimit(call.app, summary), call.keptAt))
          return text('reply_finish_ignored')
        return text(change.unit.parent ? 'reply_subtask_finished' : 'reply_finished')
      }),
  }),
}
