import type { Conversation } from '../../rules/chat/conversation.ts'
import type { ChatMessage, Entry } from '../../rules/chat/entry.ts'
import { type Proposal, wordingOf } from '../../rules/chat/proposal.ts'
import type { Say } from '../../rules/text/words.ts'
import { requireAsk } from '../answering.ts'
import type { App } from '../app.ts'
import { viewAsk } from './asks.ts'
import type { ChatMessageView, ChatStateView, EntryView, ProposalView } from './chat-schemas.ts'
import { iso, isoOrNull, wordsOrNull } from './format.ts'

export function viewProposal(proposal: Proposal, say: Say): ProposalView {
  const { id, version, askId, status, content, replacedBy } = proposal
  const { title, text } = wordingOf(content)
  return {
    ...{ id, version, askId, status, replacedBy },
    statusAt: iso(proposal.statusAt),
    title: say(title),
    text: wordsOrNull(text, say),
    content: content.kind === 'act' ? { kind: 'act' } : content,
    words: proposal.approval?.words ?? null,
    problem: wordsOrNull(proposal.problem, say),
  }
}

export function viewChatMessage({ type, number, at, text, about }: ChatMessage, say: Say): ChatMessageView {
  return { type, number, at: iso(at), text, about: wordsOrNull(about, say) }
}

export async function viewEntry(app: App, entry: Entry, say: Say): Promise<EntryView> {
  const place = { number: entry.number, at: iso(entry.at) }
  switch (entry.type) {
    case 'message':
      return viewChatMessage(entry, say)
    case 'reply':
      return { ...entry, ...place }
    case 'failure':
      return { ...place, type: entry.type, text: say(entry.why) }
    case 'proposal':
      return { ...place, type: entry.type, proposal: viewProposal(entry.proposal, say) }
    case 'question':
      return { ...place, type: entry.type, ask: viewAsk(app, await requireAsk(app.store.db, entry.askId), say) }
    case 'receipt':
      return { ...entry, ...place, text: say(entry.text) }
  }
}

export function viewChatState({ turn, waiting, retryAt }: Conversation): ChatStateView {
  return { turn: turn?.id ?? null, waiting: waiting.map(({ number }) => number), retryAt: isoOrNull(retryAt) }
}
