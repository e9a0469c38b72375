import type { Conversation } from '../../rules/chat/conversation.ts'
import type { ChatMessage, Entry } from '../../rules/chat/entry.ts'
import { type Proposal, wordingOf } from '../../rules/chat/proposal.ts'
import { inWords } from '../../rules/text/words.ts'
import { currentView } from '../answering.ts'
import type { App } from '../app.ts'
import type { ChatMessageView, ChatStateView, EntryView, ProposalView } from './chat-schemas.ts'
import { iso, isoOrNull, wordsOrNull } from './format.ts'

export function viewProposal(proposal: Proposal): ProposalView {
  const { id, version, askId, status, content, replacedBy } = proposal
  const { title, text } = wordingOf(content)
  return {
    ...{ id, version, askId, status, replacedBy },
    statusAt: iso(proposal.statusAt),
    title: inWords(title),
    text: wordsOrNull(text),
    content: content.kind === 'act' ? { kind: 'act' } : content,
    words: proposal.approval?.words ?? null,
    problem: wordsOrNull(proposal.problem),
  }
}

export function viewChatMessage({ type, number, at, text, about }: ChatMessage): ChatMessageView {
  return { type, number, at: iso(at), text, about: wordsOrNull(about) }
}

export async function viewEntry(app: App, entry: Entry): Promise<EntryView> {
  const place = { number: entry.number, at: iso(entry.at) }
  switch (entry.type) {
    case 'message':
      return viewChatMessage(entry)
    case 'reply':
      return { ...entry, ...place }
    case 'failure':
      return { ...place, type: entry.type, text: inWords(entry.why) }
    case 'proposal':
      return { ...place, type: entry.type, proposal: viewProposal(entry.proposal) }
    case 'question':
      return { ...place, type: entry.type, ask: await currentView(app, entry.askId) }
    case 'receipt':
      return { ...entry, ...place, text: inWords(entry.text) }
  }
}

export function viewChatState({ turn, waiting, retryAt }: Conversation): ChatStateView {
  return { turn: turn?.id ?? null, waiting: waiting.map(({ number }) => number), retryAt: isoOrNull(retryAt) }
}
