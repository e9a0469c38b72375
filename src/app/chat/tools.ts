import * as z from 'zod'
import { listEntries } from '../../store/chat-entries.ts'
import { managerTool } from '../manager/tool.ts'
import { actTools } from './act-tools.ts'
import { askTools } from './ask-tools.ts'
import { withinBudget } from './context.ts'
import { proposalTools } from './proposal-tools.ts'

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

export const chatTools = [...proposalTools, ...actTools, ...askTools, readChat]
