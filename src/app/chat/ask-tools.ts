import * as z from 'zod'
import { askAsSeen } from '../../rules/asks/lifecycle.ts'
import { offerOf } from '../../rules/asks/offers.ts'
import { actingAs } from '../../rules/change.ts'
import { answerIn, type OfferedAsk } from '../../rules/chat/answering.ts'
import { answerInThread, askPerson } from '../../rules/chat/asks.ts'
import { addReceipt } from '../../rules/chat/conversation.ts'
import type { ChatMessage } from '../../rules/chat/entry.ts'
import { requireTurn, stillStands } from '../../rules/chat/turns.ts'
import { Refusal } from '../../rules/refusal.ts'
import { text, verbatim } from '../../rules/text/text.ts'
import { type AskWithTask, listOpenAsks, listSettledAsks } from '../../store/ask-queries.ts'
import { answerAsk, requireAsk } from '../answering.ts'
import { managerTool } from '../manager/tool.ts'
import { words } from '../operations/operation.ts'
import { unitKindNamed } from '../units/kinds.ts'
import { subjectOf } from '../views/asks.ts'
import { changeConversation, conversationOf } from './conversations.ts'
import { type ChatCall, inTurn, otherTaskNames, quote, quotedMessage } from './turn.ts'

const SETTLED_COMPARED = 200

const answerInput = z.strictObject({
  id: z.string(),
  version: z.number().int(),
  quote,
  verb: z
    .string()
    .optional()
    .describe('One of the ask’s verbs, such as approve or merge. Left out, their message is the answer'),
})

type Given = z.output<typeof answerInput>

function offered(item: AskWithTask): OfferedAsk {
  const { ask, task, other } = item
  const { id, name } = subjectOf(item)
  const offer = other ? unitKindNamed(other.kind).offer(ask, other.unit) : offerOf(ask, task)
  return { ask, offer, subject: other?.kind === 'conversation' ? '' : `${id}\n${name}` }
}

/** Those settled since still count, or one message could be spent on one ask after another. */
async function asksBeside({ app, turn }: ChatCall, { at }: ChatMessage, id: string): Promise<OfferedAsk[]> {
  const { db } = app.store
  const isBeside = (item: AskWithTask): boolean =>
    item.ask.id !== id && item.ask.createdAt <= at && (subjectOf(item).owner ?? turn.person.id) === turn.person.id
  return [...(await listOpenAsks(db)), ...(await listSettledAsks(db, at, SETTLED_COMPARED))]
    .filter(isBeside)
    .map(offered)
}

async function answerOwnQuestion(call: ChatCall, message: ChatMessage, { id, version }: Given): Promise<string> {
  await inTurn(call, (change) => {
    const ask = askAsSeen(change, id, version)
    if (ask.kind !== 'question') throw new Refusal('invalid', 'answer_is_a_proposal')
    if (message.at <= ask.askedAt) throw new Refusal('forbidden', 'answer_before_ask')
    if (message.about) throw new Refusal('forbidden', 'answer_names_none')
    answerInThread(actingAs(change, { kind: 'person', id: change.unit.person }), ask, message)
  })
  return 'Your question is closed, with their message as its answer.'
}

export async function answerByWords(call: ChatCall, given: Given): Promise<string> {
  const { app, turn } = call
  const message = await quotedMessage(call, given.quote)
  const item = await requireAsk(app.store.db, given.id)
  if (item.other?.kind === 'conversation') return answerOwnQuestion(call, message, given)
  const asks = await asksBeside(call, message, given.id)
  const tasks = await otherTaskNames(app.store.db, item.task?.id ?? null)
  const taken = answerIn(message, offered(item), { asks, tasks }, given.verb)
  const conversation = await conversationOf(app.store.db, turn.person.id)
  requireTurn(conversation, turn.id)
  if (!stillStands(conversation, message)) throw new Refusal('forbidden', 'consent_not_plain')
  const via = { channel: 'chat', evidence: verbatim(message.text) } as const
  // The ask itself keeps a turn that is run again from answering twice.
  await answerAsk({ app, actor: { kind: 'person', id: turn.person.id } }, { ...given, ...taken, via })
  const params = { question: item.ask.title, title: subjectOf(item).name, answer: taken.answer }
  const receipt = { text: text('receipt_answered', params), taskId: item.task?.id ?? null, evidence: message.text }
  await changeConversation(app, turn.person.id, (change) => addReceipt(change, receipt))
  return 'Answered, and the person sees its receipt.'
}

export const askTools = [
  managerTool({
    name: 'ask_person',
    summary: 'Put a question to the person. It stays in their inbox until they answer, which starts your next turn.',
    input: z.strictObject({
      question: words.max(2000).describe('The question on the first line, then anything that they need to answer it'),
      choices: z.array(words.max(200)).max(9).default([]),
    }),
    lanes: ['chat'],
    async handle(call, { question, choices }) {
      const { id } = await inTurn(call, (change) => askPerson(change, question, [...new Set(choices)]))
      return `Asked as ${id}. Do not repeat it; end your turn.`
    },
  }),
  managerTool({
    name: 'answer_ask',
    summary:
      'Record the answer that the person has just given to an open ask, your own questions included. Never a permission.',
    input: answerInput,
    lanes: ['chat'],
    async handle(call, given) {
      const { other } = await requireAsk(call.app.store.db, given.id)
      if (other?.kind === 'goal' && given.verb === 'merge') throw new Refusal('invalid', 'goal_merge_has_a_tool')
      return answerByWords(call, given)
    },
  }),
]
