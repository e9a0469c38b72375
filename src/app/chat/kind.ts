import { chatAskEnded, confirmationInChat, offerInChat } from '../../rules/chat/asks.ts'
import { type Conversation, settleConversation } from '../../rules/chat/conversation.ts'
import type { Entry } from '../../rules/chat/entry.ts'
import { wordingOf } from '../../rules/chat/proposal.ts'
import { followRenamedRepo, nameOf } from '../../rules/chat/proposals.ts'
import { text } from '../../rules/text/text.ts'
import { inWords } from '../../rules/text/words.ts'
import { saveEntry } from '../../store/chat-entries.ts'
import type { UnitKind } from '../units/kind.ts'

export function wordsOf(entry: Entry): string {
  switch (entry.type) {
    case 'message':
    case 'reply':
      return entry.text
    case 'failure':
      return inWords(entry.why)
    case 'question':
      return inWords(entry.title)
    case 'receipt':
      return inWords(entry.text)
    case 'proposal': {
      const details = wordingOf(entry.proposal.content).text
      return [nameOf(entry.proposal), ...(details ? [details] : [])].map(inWords).join('\n')
    }
  }
}

export const conversationKind: UnitKind<Conversation> = {
  name: 'conversation',
  settle: settleConversation,
  isActive: () => true,
  describe: ({ person }) => ({ name: text('name_chat'), repo: null, owner: person }),
  offer: offerInChat,
  confirmation: (_, ask, conversation) => confirmationInChat(ask, conversation),
  askEnded: chatAskEnded,
  repoRenamed: followRenamedRepo,
  async saveApart(db, conversation) {
    for (const entry of conversation.unsaved.splice(0)) await saveEntry(db, conversation.id, entry, wordsOf(entry))
  },
}
