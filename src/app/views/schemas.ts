import * as z from 'zod'
import { ASK_KINDS, CHANNELS } from '../../rules/asks/ask.ts'
import { LABELS } from '../../rules/tasks/task.ts'
import { LANGUAGES } from '../../rules/text/language.ts'
import {
  amendmentView,
  certificateView,
  checkpointView,
  type diffView,
  prView,
  subtaskView,
} from './completion-schemas.ts'
import { actor, messageView, person, time } from './message-schemas.ts'
import { taskTicketView } from './wave-schemas.ts'

export const autonomySchema = z.enum(['default', 'edits', 'full'])
export const controlSchema = z.enum(['human', 'manager'])
export const stepSchema = z.object({ text: z.string().min(1), status: z.enum(['pending', 'active', 'done']) })

export function listOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), next: z.string().nullable().describe('Pass as `after` for the next page') })
}

const subjectView = z.object({ kind: z.string(), id: z.string() }).describe('The task, or whatever else it belongs to')

export const askView = z.object({
  id: z.string(),
  taskId: z.string().nullable().describe('Null unless it belongs to a task'),
  subject: subjectView,
  kind: z.enum(ASK_KINDS),
  version: z.number(),
  source: z.enum(['agent', 'manager', 'server']),
  status: z.enum(['open', 'answered', 'closed', 'replaced']),
  title: z.string(),
  text: z.string().nullable().describe('The whole question, plan, exact command or output'),
  choices: z.array(z.string()).describe('The answers that it offers'),
  default: z.string().nullable(),
  buttons: z
    .array(
      z.object({ answer: z.string(), label: z.string(), hint: z.string().nullable(), confirm: z.string().nullable() }),
    )
    .describe('One per choice. `confirm` is a question to put to the person first'),
  reply: z.string().nullable().describe('The label of a free-text answer, if it takes one'),
  terminal: z.boolean().describe('It has to be settled in the terminal'),
  problem: z.string().nullable().describe('Why the last answer did not take effect'),
  typedAt: time.nullable().describe('When a person last wrote in the terminal without naming a choice'),
  createdAt: time,
  dueAt: time.nullable(),
  ending: z
    .object({
      at: time,
      by: actor,
      person,
      channel: z.enum(CHANNELS),
      answer: z.string().nullable(),
      why: z.string(),
      evidence: z.string().nullable(),
      provisional: z.boolean(),
      reopenable: z.boolean(),
    })
    .nullable(),
})

const inboxLine = z.object({
  subject: subjectView,
  taskId: z.string().nullable(),
  name: z.string(),
  repo: z.string().nullable(),
  owner: z.string().nullable().describe('Null when it is everybody’s'),
  hasTerminal: z.boolean(),
  asks: z.array(askView).describe('Most urgent first'),
})

export const inboxView = z.object({
  lines: z.array(inboxLine).describe('One per task, most urgent first'),
  earlier: z.array(inboxLine).describe('Lines whose asks are all a day old'),
  settled: z.array(askView.extend({ name: z.string() })).describe('Ended in the last 24 h, newest first'),
})

export const taskView = z.object({
  id: z.string(),
  title: z.string(),
  label: z.enum(LABELS),
  why: z.string().describe('The need, the step, or the reason for the label'),
  since: time,
  owner: z.string(),
  follows: z.string(),
  control: controlSchema,
  standingBackUntil: time.nullable().describe('Set while a person counts as being at the terminal'),
  repo: z.string().nullable(),
  parent: z.string().nullable(),
  goal: z.string().nullable(),
  agent: z.string(),
  worktree: z.string(),
  branch: z.string().nullable(),
  base: z.string().nullable(),
  session: z.enum(['queued', 'preparing', 'starting', 'running', 'closed']),
  adopted: z.boolean().describe('Started outside Vigie, and only read'),
  progress: z.object({ done: z.number(), total: z.number() }).nullable(),
  createdAt: time,
  activeAt: time.nullable(),
  dueAt: time.nullable(),
  can: z
    .array(
      z.enum([
        'tell',
        'amend',
        'add_subtask',
        'diff',
        'terminal',
        'start',
        'resume',
        'start-elsewhere',
        'stop',
        'accept',
        'request_changes',
        'abandon',
        'control',
      ]),
    )
    .describe('What a person can do to it now'),
})

export const taskDetailView = taskView.extend({
  prompt: z.string(),
  model: z.string().nullable(),
  autonomy: autonomySchema,
  planFirst: z.boolean(),
  host: z.string(),
  attempt: z.number(),
  dependsOn: z.array(z.string()),
  conversation: z.string().nullable(),
  transcript: z.string().nullable(),
  notices: z.array(z.string()),
  asks: z.array(askView).describe('The open ones, most urgent first'),
  prs: z.array(prView),
  messages: z.array(messageView).describe('The latest, oldest first'),
  amendments: z.array(amendmentView),
  checkpoints: z.array(checkpointView),
  subtasks: z.array(subtaskView),
  issue: z.string().nullable(),
  mayMergeAndDeploy: z.boolean(),
  guard: z.enum(['report', 'hold']).nullable().describe('Null for an agent whose commands Vigie cannot see'),
  certificate: certificateView.nullable(),
  summary: z.string().nullable(),
  plan: z.string().nullable(),
  steps: z.array(stepSchema),
  milestone: z.object({ text: z.string(), link: z.string().nullable(), at: time }).nullable(),
  files: z.array(z.object({ name: z.string(), sha256: z.string(), bytes: z.number(), at: time })),
  tickets: z.array(taskTicketView).describe('What it deposited in a shared checkout, oldest first'),
  tokens: z.number(),
  tokenBudget: z.number().nullable(),
})

export const journalEntryView = z.object({
  number: z.number(),
  at: time,
  by: actor,
  person,
  code: z.string(),
  text: z.string(),
  evidence: z.string().nullable(),
})

export const repoView = z.object({
  name: z.string(),
  path: z.string(),
  base: z.string().nullable(),
  shared: z.boolean().describe('Its tasks work in the checkout itself, and commit through tickets'),
  warnings: z.array(z.string()),
})

export const workspaceView = z.object({
  version: z.string(),
  name: z.string().nullable(),
  person: z.object({ id: z.string(), name: z.string(), role: z.string(), language: z.enum(LANGUAGES).nullable() }),
  agents: z.array(
    z.object({
      name: z.string(),
      installed: z.boolean(),
      plan: z.boolean(),
      autonomy: z.boolean(),
      model: z.boolean(),
    }),
  ),
  defaultAgent: z.string(),
  reopenings: z.record(z.string(), z.number()).describe('Reopened asks, by the rule that had closed them'),
})

export const adoptableView = z.object({
  transcript: z.string(),
  agent: z.string(),
  modifiedAt: time,
  title: z.string().nullable(),
  folder: z.string().nullable(),
})

export const reportReplyView = z.object({ message: z.string(), control: controlSchema })

export type AskView = z.infer<typeof askView>
export type InboxView = z.infer<typeof inboxView>
export type TaskView = z.infer<typeof taskView>
export type TaskDetailView = z.infer<typeof taskDetailView>
export type MessageView = z.infer<typeof messageView>
export type JournalEntryView = z.infer<typeof journalEntryView>
export type RepoView = z.infer<typeof repoView>
export type WorkspaceView = z.infer<typeof workspaceView>

export type DiffView = z.infer<typeof diffView>
