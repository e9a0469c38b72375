import * as z from 'zod'
import { LABELS } from '../../../rules/tasks/task.ts'
import { inWords } from '../../../rules/text/words.ts'
import { WORKSPACE_ID } from '../../../rules/workspace/workspace.ts'
import { readJournal } from '../../../store/journal.ts'
import { listTasks } from '../../../store/task-queries.ts'
import { readTask } from '../../read-task.ts'
import { UNENDED } from '../../repo-changes.ts'
import type { TaskDetailView, TaskView } from '../../views/task-schemas.ts'
import { viewJournalEntry, viewTask, viewTaskDetail } from '../../views/tasks.ts'
import { managerTool } from '../tool.ts'
import { after, asLine, FOR_READING, PAGE_ITEMS, recordsPage, sliceOf, taskId, textPage } from './pages.ts'

const LATEST_SHOWN = 5

function inBrief({ id, title, label, why, since, follows, repo, agent, parent, progress }: TaskView): object {
  return { id, title, label, why, since, follows, repo, agent, parent, progress }
}

function overview(task: TaskDetailView): string {
  const { branch, base, session, attempt, autonomy, mayMergeAndDeploy, dependsOn, dueAt, tokens, certificate } = task
  const lists = {
    ask: task.asks.map(({ id, version, kind, title, choices }) => ({ id, version, kind, title, choices })),
    step: task.steps,
    pr: task.prs.map(({ id, url, state, checks, conflicts }) => ({ id, url, state, checks, conflicts })),
    subtask: task.subtasks,
    amendment: task.amendments.map(({ by, status, text }) => ({ by, status, text })),
    message: task.messages.slice(-LATEST_SHOWN).map(({ sender, status, text }) => ({ sender, status, text })),
    file: task.files.map(({ name }) => name),
  }
  return [
    inBrief(task),
    { branch, base, session, attempt, autonomy, mayMergeAndDeploy, dependsOn, dueAt, tokens, notices: task.notices },
    { prompt: task.prompt, plan: task.plan, milestone: task.milestone, summary: task.summary },
    { certified: certificate?.verified ?? false, failedChecks: failedChecks(task) },
    ...Object.entries(lists).flatMap(([name, items]) => items.map((item) => ({ [name]: item }))),
  ]
    .map(asLine)
    .join('\n')
}

function failedChecks({ certificate }: TaskDetailView): string[] {
  return certificate?.checks.filter(({ result }) => result === 'failed').map(({ detail }) => detail) ?? []
}

function inFull(records: object[]): string {
  return records.map((record) => JSON.stringify(record)).join('\n')
}

const PARTS = {
  overview,
  prompt: ({ prompt }) => prompt,
  plan: ({ plan }) => plan ?? '',
  summary: ({ summary }) => summary ?? '',
  checks: ({ certificate }) => inFull(certificate?.checks ?? []),
  amendments: ({ amendments }) => inFull(amendments),
  messages: ({ messages }) => inFull(messages.toReversed().map(({ can: _, ...message }) => message)),
} satisfies Record<string, (task: TaskDetailView) => string>

export const taskReadingTools = [
  managerTool({
    ...FOR_READING,
    name: 'list_tasks',
    summary: 'List tasks, newest first. With no label and no search, those that have not ended.',
    input: z.strictObject({
      labels: z.array(z.enum(LABELS)).min(1).optional(),
      repo: z.string().optional(),
      search: z.string().optional().describe('Part of a title'),
      after,
    }),
    async handle({ app }, { labels, ...filter }) {
      const wanted = [...new Set(labels ?? (filter.search ? LABELS : UNENDED))]
      const { items, next } = await listTasks(app.store.db, { ...filter, labels: wanted, limit: PAGE_ITEMS })
      return recordsPage('tasks', { items: items.map((task) => inBrief(viewTask(app, task, inWords))), next })
    },
  }),

  managerTool({
    ...FOR_READING,
    name: 'read_task',
    summary:
      'Read a task: its state, open asks, steps, pull requests and latest messages. Name a part to read it whole.',
    input: z.strictObject({
      task: taskId,
      part: z.enum(Object.keys(PARTS) as (keyof typeof PARTS)[]).default('overview'),
      after,
    }),
    async handle({ app }, input) {
      const task = await viewTaskDetail(app, input.task, inWords)
      return textPage(`task ${task.id}`, PARTS[input.part](task), input.after)
    },
  }),

  managerTool({
    ...FOR_READING,
    name: 'list_attempts',
    summary: 'List a task’s attempts, newest first, with where and why each last stopped.',
    input: z.strictObject({ task: taskId, after }),
    async handle({ app }, input) {
      const { id, attempt, label, why, checkpoints } = await viewTaskDetail(app, input.task, inWords)
      const attempts = Array.from({ length: attempt }, (_, index) => ({
        attempt: attempt - index,
        now: index === 0 ? { label, why } : null,
        lastStop: checkpoints.find((checkpoint) => checkpoint.attempt === attempt - index) ?? null,
      }))
      return recordsPage(`attempts of ${id}`, sliceOf(attempts, input.after))
    },
  }),

  managerTool({
    ...FOR_READING,
    name: 'read_history',
    summary: 'Read what happened, by whom and on what evidence, newest first: to a task, or else to the workspace.',
    input: z.strictObject({ task: taskId.optional(), after }),
    async handle({ app }, input) {
      const task = input.task === undefined ? null : await readTask(app, input.task)
      const subjects = task ? [task.id, ...task.absorbed] : [WORKSPACE_ID]
      const { items, next } = await readJournal(app.store.db, subjects, { limit: PAGE_ITEMS, after: input.after })
      const entries = items
        .map((entry) => viewJournalEntry(entry, inWords))
        .map(({ at, by, text, evidence }) => ({ at, by, text, evidence }))
      return recordsPage(`history of ${subjects[0]}`, { items: entries, next })
    },
  }),
]
