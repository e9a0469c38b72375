import * as z from 'zod'
import { takeTypedChoice } from '../../rules/chat/asks.ts'
import { addMessage, type ChatChange, wakeManager } from '../../rules/chat/conversation.ts'
import type { Proposal } from '../../rules/chat/proposal.ts'
import { approveProposal, cancelProposal, pendingProposal, respondToProposal } from '../../rules/chat/proposals.ts'
import { stopTurn } from '../../rules/chat/turns.ts'
import { listEntries } from '../../store/chat-entries.ts'
import { changeConversation, conversationOf } from '../chat/conversations.ts'
import { requireCarriedOut } from '../chat/outcome.ts'
import { viewChatMessage, viewChatState, viewEntry, viewProposal } from '../views/chat.ts'
import { chatMessageView, chatStateView, chatView, proposalView } from '../views/chat-schemas.ts'
import { operation, type PersonCall, paging, withinMessageLimit, words } from './operation.ts'

const asSeen = z.strictObject({ id: z.string(), version: z.number().int().describe('The version that the person saw') })

function changeOwn<Result>({ app, person, actor }: PersonCall, rule: (change: ChatChange) => Result): Promise<Result> {
  return changeConversation(app, person.id, rule, actor)
}

function changeProposal(
  call: PersonCall,
  { id, version }: z.infer<typeof asSeen>,
  rule: (change: ChatChange, proposal: Proposal) => void,
): Promise<Proposal> {
  return changeOwn(call, (change) => {
    const proposal = pendingProposal(change.unit, id, version)
    rule(change, proposal)
    return proposal
  })
}

export const chatOperations = {
  'GET /api/chat': operation({
    name: 'readChat',
    summary: 'Read your conversation with the manager, newest first',
    access: 'read',
    input: z.strictObject(paging),
    output: chatView,
    async handle({ app, person, say }, page) {
      // In this order, a turn that is said to be over has its reply among the entries.
      const conversation = await conversationOf(app.store.db, person.id)
      const { items, next } = await listEntries(app.store.db, conversation.id, page)
      return {
        items: await Promise.all(items.map((entry) => viewEntry(app, entry, say))),
        next,
        ...viewChatState(conversation),
      }
    },
  }),

  'POST /api/chat/messages': operation({
    name: 'writeToManager',
    summary: 'Write to the manager. Its reply streams on /api/events, and is then an entry',
    access: 'write',
    status: 201,
    input: z.strictObject({
      text: words,
      seen: z.number().int().optional().describe('The last entry that the person saw. Words approve no later card'),
    }),
    output: chatMessageView,
    handle: (call, { text, seen }) =>
      changeOwn(call, (change) => {
        const message = addMessage(change, withinMessageLimit(call.app, text), { seen })
        takeTypedChoice(change, message)
        return viewChatMessage(message, call.say)
      }),
  }),

  'POST /api/chat/stop': operation({
    name: 'stopManager',
    summary: 'Stop the turn under way. With none, give up the messages that wait for another try',
    access: 'write',
    input: z.strictObject({}),
    output: chatStateView,
    async handle(call) {
      const state = await changeOwn(call, (change) => {
        stopTurn(change)
        return viewChatState(change.unit)
      })
      const live = call.app.replies.get(call.person.id)
      if (live?.turn === state.turn) live?.stop.abort()
      return state
    },
  }),

  'POST /api/chat/retry': operation({
    name: 'retryManager',
    summary: 'After a failed turn, give the manager its messages again now',
    access: 'write',
    input: z.strictObject({}),
    output: chatStateView,
    handle: (call) =>
      changeOwn(call, (change) => {
        wakeManager(change)
        return viewChatState(change.unit)
      }),
  }),

  'POST /api/chat/proposals/{id}/approve': operation({
    name: 'approveProposal',
    summary: 'Approve a proposal, and carry it out. 409 when it is stale or settled, or could not be carried out',
    access: 'write',
    input: asSeen.extend({
      only: z.array(z.number().int()).min(1).optional().describe('The indexes of the ticked tasks. Left out, all'),
      mayMergeAndDeploy: z.boolean().default(false).describe('Its tasks’ merges and deployments raise no ask'),
    }),
    output: proposalView,
    async handle(call, { only = null, mayMergeAndDeploy, ...seen }) {
      const approved = await changeProposal(call, seen, (change, proposal) =>
        approveProposal(change, proposal, { only, mayMergeAndDeploy, words: null }),
      )
      await requireCarriedOut(call.app, call.person.id, approved)
      return viewProposal({ ...approved, status: 'done' }, call.say)
    },
  }),

  'POST /api/chat/proposals/{id}/cancel': operation({
    name: 'cancelProposal',
    summary: 'Cancel a proposal',
    access: 'write',
    input: asSeen,
    output: proposalView,
    handle: async (call, seen) => viewProposal(await changeProposal(call, seen, cancelProposal), call.say),
  }),

  'POST /api/chat/proposals/{id}/respond': operation({
    name: 'respondToProposal',
    summary: 'Tell the manager what to change in a proposal. These words never approve it',
    access: 'write',
    input: asSeen.extend({ text: words }),
    output: proposalView,
    handle: async (call, { text, ...seen }) =>
      viewProposal(
        await changeProposal(call, seen, (change, proposal) =>
          respondToProposal(change, proposal, withinMessageLimit(call.app, text)),
        ),
        call.say,
      ),
  }),
}
