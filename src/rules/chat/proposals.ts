import type { Ask } from '../asks/ask.ts'
import { endAsk, endByClick, openAsks, raiseAsk } from '../asks/lifecycle.ts'
import { Refusal } from '../refusal.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import {
  addMessage,
  addReceipt,
  type ChatChange,
  type Conversation,
  nextPlace,
  pendingProposals,
  requireRoomForCard,
  writeEntry,
} from './conversation.ts'
import type { Receipt } from './entry.ts'
import { type Approval, type Proposal, type ProposalContent, wordingOf } from './proposal.ts'

export function nameOf({ id, content }: Proposal): Text {
  return text('proposed_named', { id, title: wordingOf(content).title })
}

function setStatus(change: ChatChange, proposal: Proposal, status: Proposal['status']): void {
  Object.assign(proposal, { status, statusAt: change.now })
  writeEntry(change, { type: 'proposal', number: proposal.number, at: proposal.at, proposal })
  change.unit.proposals = change.unit.proposals.filter((one) => one.status === 'pending' || one.status === 'approved')
}

function putToPerson(change: ChatChange, proposal: Proposal): void {
  const ask = raiseAsk(change, {
    kind: 'confirm',
    ref: proposal.id,
    cause: { type: 'unit', topic: 'proposal' },
    source: 'manager',
    title: nameOf(proposal),
    text: wordingOf(proposal.content).text,
  })
  ask.problem = proposal.problem
  proposal.askId = ask.id
  setStatus(change, proposal, 'pending')
}

function askOf(change: ChatChange, { askId }: Proposal): Ask[] {
  return openAsks(change).filter(({ id }) => id === askId)
}

/** Left out, the version is whichever is pending: only an approval has to name the one that was shown. */
export function pendingProposal(conversation: Conversation, id: string, version?: number): Proposal {
  const proposal = pendingProposals(conversation).find((one) => one.id === id.toUpperCase())
  if (!proposal) throw new Refusal('conflict', 'proposal_not_pending', { id })
  if ((version ?? proposal.version) !== proposal.version) throw new Refusal('conflict', 'ask_stale')
  return proposal
}

function replace(change: ChatChange, old: Proposal, by: string): void {
  const why = text('ended_proposal_replaced', { id: by })
  for (const ask of askOf(change, old)) {
    endAsk(change, ask, { channel: 'chat', answer: null, why, evidence: null, closedBy: null })
    ask.status = 'replaced'
  }
  old.replacedBy = by
  setStatus(change, old, 'replaced')
}

/** Any change makes a new proposal, so that no approval of the one that it replaces can carry over. */
export function propose(change: ChatChange, content: ProposalContent, replaces?: string): Proposal {
  const { unit } = change
  const twin = pendingProposals(unit).find((one) => JSON.stringify(one.content) === JSON.stringify(content))
  if (twin) throw new Refusal('conflict', 'proposal_already_pending', { id: twin.id })
  const old = replaces === undefined ? null : pendingProposal(unit, replaces)
  const id = `P${++unit.proposalCount}`
  if (old) replace(change, old, id)
  requireRoomForCard(change)
  const proposal: Proposal = {
    ...{ id, version: (old?.version ?? 0) + 1, ...nextPlace(change), content, askId: '' },
    ...{ status: 'pending', statusAt: change.now, approval: null, replacedBy: null, problem: null },
  }
  unit.proposals.push(proposal)
  putToPerson(change, proposal)
  return proposal
}

function requireWholeSelection({ content }: Proposal, { only, mayMergeAndDeploy }: Approval): void {
  if (content.kind !== 'tasks') {
    if (only || mayMergeAndDeploy) throw new Refusal('invalid', 'proposal_has_no_tasks')
    return
  }
  for (const index of only ?? []) {
    const task = content.tasks[index]
    if (!task) throw new Refusal('invalid', 'proposal_no_such_task', { index })
    const missing = content.tasks.find((_, other) => task.after.includes(other) && !only?.includes(other))
    if (missing) throw new Refusal('invalid', 'proposal_task_needs', { title: task.title, needed: missing.title })
  }
}

/** The actor is the person, also when it was in words. */
export function approveProposal(change: ChatChange, proposal: Proposal, approval: Approval): void {
  requireWholeSelection(proposal, approval)
  const via = approval.words === null ? undefined : ({ channel: 'chat', evidence: verbatim(approval.words) } as const)
  for (const ask of askOf(change, proposal)) endByClick(change, ask, 'approve', via)
  Object.assign(proposal, { approval, problem: null })
  setStatus(change, proposal, 'approved')
  change.effects.add('carry_out')
}

export function cancelProposal(change: ChatChange, proposal: Proposal, words: string | null = null): void {
  const via = words === null ? undefined : ({ channel: 'chat', evidence: verbatim(words) } as const)
  for (const ask of askOf(change, proposal)) endByClick(change, ask, 'cancel', via)
  setStatus(change, proposal, 'cancelled')
}

/** Words written on the card. It stays pending until the manager replaces it. */
export function respondToProposal(change: ChatChange, proposal: Proposal, words: string): void {
  addMessage(change, words, { about: nameOf(proposal) })
  putToPerson(change, proposal)
}

export function approvedProposal({ proposals }: Conversation, id?: string): Proposal | undefined {
  return proposals.find((one) => one.status === 'approved' && (id ?? one.id) === one.id)
}

export function carriedOut(change: ChatChange, id: string, receipts: Receipt[]): void {
  const proposal = approvedProposal(change.unit, id)
  if (!proposal) throw new Refusal('conflict', 'proposal_not_pending', { id })
  setStatus(change, proposal, 'done')
  for (const receipt of receipts) addReceipt(change, receipt)
}

/** Nothing of it was done. It comes back as a new version, which the spent approval does not cover. */
export function notCarriedOut(change: ChatChange, id: string, problem: Text): void {
  const proposal = approvedProposal(change.unit, id)
  if (!proposal) return
  Object.assign(proposal, { version: proposal.version + 1, approval: null, problem })
  putToPerson(change, proposal)
}

/** A card shows what it will do, so one that names a renamed repository is shown again. */
export function followRenamedRepo(change: ChatChange, from: string, to: string): void {
  for (const proposal of change.unit.proposals) {
    const { content } = proposal
    const holders = content.kind === 'tasks' ? content.tasks : content.kind === 'goal' ? [content.terms] : []
    const moved = holders.filter(({ repo }) => repo === from)
    for (const holder of moved) holder.repo = to
    if (moved.length === 0 || proposal.status !== 'pending') continue
    proposal.version += 1
    putToPerson(change, proposal)
  }
}
