import * as z from 'zod'
import { respondByWords } from '../../rules/chat/by-words.ts'
import { messageQuoted } from '../../rules/chat/turns.ts'
import { listEntries } from '../../store/chat-entries.ts'
import { managerTool } from '../manager/tool.ts'
import { actTools } from './act-tools.ts'
import { askTools } from './ask-tools.ts'
import { withinBudget } from './context.ts'
import { proposalTools } from './proposal-tools.ts'
import { inTurn, quote } from './turn.ts'

const PAGE = { entries: 20, characters: 24_000 }

const readChat = managerTool({
  name: 'read_chat',
  summary: 'Read or search the earlier part of this conversation. A long entry is whole only when it is read alone.',
  input: z.strictObject({
    search: z.string().max(200).optional().describe('Words that an entry must all hold'),
    before: z.number().int().optional().describe('Only entries with a lower number'),
    limit: z.number().int().min(1).max(PAGE.entries).default(PAGE.entries),
  }),
  lanes: ['chat'],
  readOnly: true,
  async handle({ app, turn }, { search, before, limit }) {
    const { items, next } = await listEntries(app.store.db, turn.conversation, { limit, after: before, search })
    const { lines, oldest } = withinBudget(items, PAGE.characters, limit === 1 ? PAGE.characters : undefined)
    if (oldest === undefined) return 'Nothing found.'
    const hasMore = next !== null || lines.length < items.length
    return [...lines, ...(hasMore ? [`There is more: call again with before ${oldest}.`] : [])].join('\n\n')
  },
})

const respondToProposal = managerTool({
  name: 'respond_to_proposal',
  summary: 'Keep their message as a response to a pending proposal, when it neither approves, changes nor cancels it.',
  input: z.strictObject({ id: z.string().describe('The proposal, such as P2'), quote }),
  lanes: ['chat'],
  async handle(call, given) {
    await inTurn(call, (change) =>
      respondByWords(change, messageQuoted(change.unit, call.turn.id, given.quote), given.id),
    )
    return `Kept with ${given.id}, which is still pending.`
  },
})

export const chatTools = [...proposalTools, respondToProposal, ...actTools, ...askTools, readChat]
