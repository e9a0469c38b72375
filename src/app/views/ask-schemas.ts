import * as z from 'zod'
import { ASK_KINDS, CHANNELS } from '../../rules/asks/ask.ts'
import { actor, person, time } from './schemas.ts'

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
  moreSettled: z.boolean().optional().describe('A larger `settled` would reach older ones'),
})

export type AskView = z.infer<typeof askView>
export type InboxView = z.infer<typeof inboxView>
