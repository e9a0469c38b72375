import { conversationIdOf } from '../../rules/chat/entry.ts'
import type { Proposal } from '../../rules/chat/proposal.ts'
import { Refusal } from '../../rules/refusal.ts'
import { text } from '../../rules/text/text.ts'
import type { App } from '../app.ts'
import { conversationOf } from './conversations.ts'

/** Waits for an approved proposal to be carried out, and refuses with the reason if it came back instead. */
export async function requireCarriedOut(app: App, person: string, { id }: Proposal): Promise<void> {
  await app.jobs.finished(conversationIdOf(person), 'carry_out')
  const left = (await conversationOf(app.store.db, person)).proposals.find((proposal) => proposal.id === id)
  if (left)
    throw new Refusal('conflict', 'proposal_not_carried_out', { id, why: left.problem ?? text('chat_stopping') })
}
