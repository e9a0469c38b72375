import * as z from 'zod'
import { LABELS } from '../../rules/tasks/task.ts'
import { askView } from './ask-schemas.ts'
import { amendmentView, certificateView, checkpointView, prView, subtaskView } from './completion-schemas.ts'
import { messageView } from './message-schemas.ts'
import { actor, autonomySchema, person, time } from './schemas.ts'
import { taskTicketView } from './wave-schemas.ts'

export const controlSchema = z.enum(['human', 'manager'])
export const stepSchema = z.object({ text: z.string().min(1), status: z.enum(['pending', 'active', 'done']) })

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

export const reportReplyView = z.object({ message: z.string(), control: controlSchema })

export type TaskView = z.infer<typeof taskView>
export type TaskDetailView = z.infer<typeof taskDetailView>
export type JournalEntryView = z.infer<typeof journalEntryView>
