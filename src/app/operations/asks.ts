import * as z from 'zod'
import { type AskWithTask, listOpenAsks, listSettledAsks } from '../../store/ask-queries.ts'
import { answerAsk, closeAsk, maySee, reopenEndedAsk, requireOwnAsk } from '../answering.ts'
import { inboxOf } from '../people.ts'
import { askView, inboxView } from '../views/ask-schemas.ts'
import { mostUrgentFirst, subjectOf, viewAsk, viewInbox } from '../views/asks.ts'
import { listOf } from '../views/schemas.ts'
import { operation, pageFrom, paging, words } from './operation.ts'

const asSeen = z.strictObject({ id: z.string(), version: z.number().int().describe('The version that the person saw') })

const answerInput = asSeen.extend({
  answer: words.optional().describe('A choice or free text. Left out, the ask’s default'),
  asText: z.boolean().default(false).describe('Take it as free text, even if it reads like `allow`'),
})

export const askOperations = {
  'GET /api/inbox': operation({
    name: 'getInbox',
    summary: 'What needs a person, one line per task',
    access: 'read',
    input: z.strictObject({
      whose: z.enum(['mine', 'everyone']).optional().describe('`mine`, except for a viewer'),
      settled: z.coerce
        .number<number>()
        .int()
        .min(1)
        .max(100_000)
        .default(100)
        .describe('How many ended asks to look through'),
    }),
    output: inboxView,
    async handle({ app, person, say }, { settled: limit, whose = person.role === 'viewer' ? 'everyone' : 'mine' }) {
      const isMine = await inboxOf(app.store.db, person)
      const isShown = (item: AskWithTask): boolean => {
        const { kind, owner } = subjectOf(item)
        return kind === 'conversation' ? owner === person.id : whose === 'everyone' || isMine(owner)
      }
      const settled = await listSettledAsks(app.store.db, app.clock.now() - app.policy.reopenForMs, limit + 1)
      const open = (await listOpenAsks(app.store.db)).filter(isShown)
      return {
        ...viewInbox(app, open, settled.slice(0, limit).filter(isShown), say),
        moreSettled: settled.length > limit,
      }
    },
  }),

  'GET /api/asks': operation({
    name: 'listAsks',
    summary: 'List the open asks, most urgent first',
    access: 'read',
    input: z.strictObject(paging),
    output: listOf(askView),
    async handle({ app, actor, say }, page) {
      const open = mostUrgentFirst(await listOpenAsks(app.store.db)).filter((item) => maySee(actor, item))
      const { items, next } = pageFrom(open, page)
      return { items: items.map((item) => viewAsk(app, item, say)), next }
    },
  }),

  'GET /api/asks/{id}': operation({
    name: 'getAsk',
    summary: 'Read an ask, open or ended',
    access: 'read',
    input: z.strictObject({ id: z.string() }),
    output: askView,
    handle: async ({ app, actor, say }, { id }) => viewAsk(app, await requireOwnAsk(app.store.db, actor, id), say),
  }),

  'POST /api/asks/{id}/answer': operation({
    name: 'answerAsk',
    summary: 'Answer an ask. 409 when it is stale or already answered, or when a merge is refused',
    access: 'write',
    input: answerInput,
    output: askView,
    handle: async (call, input) => viewAsk(call.app, await answerAsk(call, input), call.say),
  }),

  'POST /api/asks/{id}/close': operation({
    name: 'closeAsk',
    summary: 'Close an ask without answering. Closing a merge ask closes its PR',
    access: 'write',
    input: asSeen,
    output: askView,
    handle: async (call, input) => viewAsk(call.app, await closeAsk(call, input), call.say),
  }),

  'POST /api/asks/{id}/reopen': operation({
    name: 'reopenAsk',
    summary: 'Reopen an ask that closed in the last day',
    access: 'write',
    input: asSeen,
    output: askView,
    handle: async (call, input) => viewAsk(call.app, await reopenEndedAsk(call, input), call.say),
  }),
}
