import { actingAs } from '../change.ts'
import { isPlainConsent, ordersIt, singlesOut } from '../consent/index.ts'
import { isDraftCommand } from '../goals/draft.ts'
import { Refusal } from '../refusal.ts'
import { text } from '../text/text.ts'
import { addReceipt, type ChatChange, type Conversation, pendingProposals } from './conversation.ts'
import type { ChatMessage } from './entry.ts'
import type { Proposal } from './proposal.ts'
import { approveProposal, pendingProposal } from './proposals.ts'
import { stillStands } from './turns.ts'

function namesOf({ id, content }: Proposal): string {
  if (content.kind === 'goal') return `${id}\n${content.terms.title}`
  return [id, ...(content.kind === 'tasks' ? content.tasks.map(({ title }) => title) : [])].join('\n')
}

/** The others are those that were pending as it was written: cancelling them since makes a yes no clearer. */
function isNamedIn(conversation: Conversation, message: ChatMessage, proposal: Proposal): boolean {
  const ids = new Set(
    message.text
      .normalize('NFKC')
      .toUpperCase()
      .match(/(?<![A-Z\d])P\d+(?![A-Z\d])/g),
  )
  if (ids.size > 0) {
    if (ids.size > 1 || !ids.has(proposal.id))
      throw new Refusal('forbidden', 'consent_names_another', { id: proposal.id })
    return true
  }
  const others = message.pending
    .filter(({ id }) => id !== proposal.id)
    .map(({ id }) => pendingProposals(conversation).find((other) => other.id === id))
  return (
    others.every((other) => other !== undefined) && singlesOut(message.text, namesOf(proposal), others.map(namesOf))
  )
}

/** Words approve the whole card as it was shown, and can never tick the box for merging and deploying. */
export function approveByWords(change: ChatChange, message: ChatMessage, id: string, version: number): Proposal {
  const { unit } = change
  const proposal = pendingProposal(unit, id, version)
  const shown = message.pending.find((one) => one.id === proposal.id && one.version === version && one.seen)
  if (!shown) throw new Refusal('forbidden', 'consent_before_card', { id })
  const deed = proposal.content.kind === 'act' ? 'approve' : 'launch'
  const isForSomethingElse = message.respondsTo === proposal.id || isDraftCommand(message.text)
  if (!stillStands(unit, message) || isForSomethingElse || !isPlainConsent(message.text, deed))
    throw new Refusal('forbidden', 'consent_not_plain')
  const isLaunchOrder = deed === 'launch' && ordersIt(message.text, deed)
  const isYesToIt = shown.fresh && !message.besideQuestion && isPlainConsent(message.text, 'approve')
  const isObvious = message.pending.length === 1 && (isLaunchOrder || isYesToIt)
  if (!isNamedIn(unit, message, proposal) && !isObvious) throw new Refusal('forbidden', 'consent_names_none')
  const person = actingAs(change, { kind: 'person', id: unit.person })
  approveProposal(person, proposal, { only: null, mayMergeAndDeploy: false, words: message.text })
  return proposal
}

/** Their message is kept as a response to that card, which stays pending. It can then no longer approve it. */
export function respondByWords(change: ChatChange, message: ChatMessage, id: string): void {
  const proposal = pendingProposal(change.unit, id)
  const isShown = message.pending.some((shown) => shown.id === proposal.id && shown.seen)
  if (!isShown) throw new Refusal('forbidden', 'consent_before_card', { id })
  if (message.respondsTo === proposal.id) throw new Refusal('conflict', 'chat_done_already')
  if (message.respondsTo) throw new Refusal('forbidden', 'consent_names_another', { id })
  message.respondsTo = proposal.id
  addReceipt(change, { text: text('receipt_responded', { id: proposal.id }), taskId: null, evidence: message.text })
}
