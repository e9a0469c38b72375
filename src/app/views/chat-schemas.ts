import * as z from 'zod'
import { askView } from './ask-schemas.ts'
import { goalDraftView } from './goal-schemas.ts'
import { autonomySchema, listOf, time } from './schemas.ts'

const proposedTaskView = z.object({
  title: z.string(),
  prompt: z.string(),
  repo: z.string(),
  agent: z.string(),
  plan: z.boolean(),
  autonomy: autonomySchema,
  parent: z.string().optional().describe('The task that it is to be a subtask of'),
  parentTitle: z.string().optional(),
  after: z.array(z.number()).describe('The indexes of the tasks of this card that it waits for'),
})

const proposalContentView = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('tasks'), understood: z.string(), tasks: z.array(proposedTaskView) }),
  z.object({ kind: z.literal('goal'), ...goalDraftView.shape }),
  z.object({ kind: z.literal('act') }),
])

export const proposalView = z.object({
  id: z.string().describe('Also its name in the chat, such as P2'),
  version: z.number(),
  askId: z.string().describe('Its line in the inbox'),
  status: z.enum(['pending', 'approved', 'done', 'cancelled', 'replaced']),
  statusAt: time,
  title: z.string(),
  text: z.string().nullable().describe('The content, in plain words'),
  content: proposalContentView,
  words: z.string().nullable().describe('The person’s whole message, if that is what approved it'),
  replacedBy: z.string().nullable(),
  problem: z.string().nullable().describe('Why the last approval could not be carried out'),
})

const place = z.object({ number: z.number(), at: time })

export const chatMessageView = place.extend({
  type: z.literal('message'),
  text: z.string(),
  about: z.string().nullable().describe('The card that it was given on'),
})

const entryView = z.discriminatedUnion('type', [
  chatMessageView,
  place.extend({ type: z.literal('reply'), text: z.string().describe('Markdown'), stopped: z.boolean() }),
  place.extend({ type: z.literal('failure'), text: z.string() }),
  place.extend({ type: z.literal('proposal'), proposal: proposalView }),
  place.extend({ type: z.literal('question'), ask: askView }),
  place.extend({
    type: z.literal('receipt'),
    text: z.string(),
    taskId: z.string().nullable(),
    evidence: z.string().nullable().describe('The person’s whole message, if that is what it rests on'),
  }),
])

export const chatStateView = z.object({
  turn: z.string().nullable().describe('The turn under way'),
  waiting: z.array(z.number()).describe('The messages that no turn has taken yet'),
  retryAt: time.nullable().describe('When they are tried again, after a failed turn'),
})

export const chatView = listOf(entryView).extend(chatStateView.shape)

export type ChatView = z.infer<typeof chatView>
export type ChatStateView = z.infer<typeof chatStateView>
export type EntryView = z.infer<typeof entryView>
export type ChatMessageView = z.infer<typeof chatMessageView>
export type ProposalView = z.infer<typeof proposalView>
