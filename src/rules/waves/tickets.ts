import { SERVER } from '../actor.ts'
import { closeByFact, openAsks, raiseAsk } from '../asks/lifecycle.ts'
import { actingAs, record } from '../change.ts'
import { Refusal } from '../refusal.ts'
import { headline, type Text, text, verbatim } from '../text/text.ts'
import { pathsOf } from './comparison.ts'
import { frozenAmong } from './frozen.ts'
import {
  type CommitQueue,
  findTicket,
  isInWave,
  type QueueChange,
  someOf,
  type Ticket,
  type TicketStub,
} from './queue.ts'
import { requestForWaiting, requestWave, servableWaits } from './triggers.ts'

const DEPARTED_KEPT = 200
const PATHS_IN_ASK = 50

export type Deposit = Pick<
  Ticket,
  'repo' | 'root' | 'branch' | 'head' | 'tree' | 'files' | 'message' | 'dependsOn' | 'changes' | 'task'
> & { hasCheck: boolean; needsValidation: boolean; restores?: string }

function requireDependency(queue: CommitQueue, id: string): void {
  const known = findTicket(queue, id)
  const number = Number(/^T-([1-9]\d*)$/.exec(id)?.[1])
  if (!known && !(number <= queue.ticketCount)) throw new Refusal('missing', 'ticket_not_found', { id })
  if (known?.state === 'withdrawn' || known?.state === 'refused')
    throw new Refusal('conflict', 'ticket_dependency_gone', { id })
}

export function requireNotFrozen(queue: CommitQueue, root: string, paths: string[]): void {
  const frozen = frozenAmong(queue, root, paths)
  if (frozen) throw new Refusal('conflict', 'ticket_path_frozen', { path: frozen.path, id: frozen.ticket.id })
}

function enter(change: QueueChange, ticket: Ticket): void {
  const servable = servableWaits(change.unit).length
  ticket.state = 'queued'
  record(change, text('journal_ticket_queued', { id: ticket.id }))
  if (servableWaits(change.unit).length > servable) requestForWaiting(change)
}

function askOrEnter(change: QueueChange, ticket: Ticket): void {
  if (!ticket.needsValidation) return enter(change, ticket)
  ticket.state = 'validating'
  const { id, repo, subject, message, files } = ticket
  const paths = someOf(pathsOf(files), PATHS_IN_ASK)
  raiseAsk(change, {
    kind: 'confirm',
    ref: id,
    cause: { type: 'unit', topic: 'validation' },
    title: text('ask_validate_ticket', { id, repo, subject }),
    text: text('ask_validate_ticket_text', { message, paths, count: files.length }),
  })
}

/** Freezes the ticket's paths, and starts no wave. A restore alone is committed at once. */
export function depositTicket(change: QueueChange, { hasCheck, restores, ...deposit }: Deposit): Ticket {
  const { unit: queue, policy } = change
  const { queuedTickets: limit } = policy.waves
  if (queue.tickets.length >= limit && !restores) throw new Refusal('conflict', 'queue_full', { limit })
  const paths = pathsOf(deposit.files)
  requireNotFrozen(queue, deposit.root, paths)
  for (const id of deposit.dependsOn) requireDependency(queue, id)
  const number = ++queue.ticketCount
  const ticket: Ticket = {
    ...deposit,
    ...{ id: `T-${number}`, number, subject: headline(deposit.message), pathCount: paths.length },
    ...{ by: change.actor, at: change.now, isLate: false, commit: null, why: null, restores: restores ?? null },
    state: 'checking',
    check: hasCheck ? 'running' : 'none',
  }
  queue.tickets.push(ticket)
  record(change, text('journal_ticket_deposited', { id: ticket.id, subject: ticket.subject }), verbatim(ticket.tree))
  if (hasCheck) change.effects.add('check_tickets')
  else askOrEnter(change, ticket)
  if (restores) requestWave(change, 'restore', verbatim(restores))
  return ticket
}

export function depart(
  change: QueueChange,
  ticket: Ticket,
  ending: Pick<TicketStub, 'state' | 'commit' | 'why'>,
): void {
  const queue = change.unit
  const { number, branch, message, files, needsValidation, restores, ...stub } = ticket
  queue.tickets = queue.tickets.filter(({ id }) => id !== ticket.id)
  queue.waiting = queue.waiting.filter((wait) => wait.ticket !== ticket.id)
  // Whatever leaves in one change must still be there for its task to be told.
  const kept = Math.max(DEPARTED_KEPT, change.policy.waves.queuedTickets)
  queue.departed = [...queue.departed, { ...stub, ...ending }].slice(-kept)
}

/** What depends on it could never be committed, so it goes too. No file is touched. */
function drop(change: QueueChange, ticket: Ticket, state: 'withdrawn' | 'refused', why: Text): void {
  const queue = change.unit
  const { id } = ticket
  depart(change, ticket, { state, commit: null, why })
  record(change, text(`journal_ticket_${state}`, { id }), why)
  const asked = openAsks(change).filter(({ ref }) => ref === id)
  closeByFact(change, asked, { rule: 'cause_gone', fact: id, why })
  const dependent = (): Ticket | undefined => queue.tickets.find(({ dependsOn }) => dependsOn.includes(id))
  for (let next = dependent(); next; next = dependent())
    drop(actingAs(change, SERVER), next, 'withdrawn', text('withdrawn_with_dependency', { id }))
}

/** `isAwaited` is whether the depositor's call is still there to take the result. */
export function checkEnded(change: QueueChange, id: string, failure: Text | null, isAwaited: boolean): void {
  const ticket = change.unit.tickets.find((one) => one.id === id && one.state === 'checking')
  if (!ticket) return
  Object.assign(ticket, { check: failure ? 'failed' : 'passed', isLate: !isAwaited })
  if (failure) drop(change, ticket, 'refused', failure)
  else askOrEnter(change, ticket)
}

export function stopMended(change: QueueChange, why: Text): void {
  change.unit.stopped = null
  const asked = openAsks(change).filter(({ kind }) => kind === 'blocked')
  closeByFact(change, asked, { rule: 'cause_gone', fact: String(change.now), why })
}

/** `task` is the caller, when that is an agent: it may withdraw only its own. */
export function withdrawTicket(change: QueueChange, id: string, why: Text, task: string | null = null): void {
  const queue = change.unit
  const known = findTicket(queue, id)
  if (!known) throw new Refusal('missing', 'ticket_not_found', { id })
  if (task !== null && known.task?.id !== task) throw new Refusal('forbidden', 'ticket_not_yours', { id })
  if (known.state === 'committed') throw new Refusal('conflict', 'ticket_committed', { id })
  if (isInWave(queue, id)) throw new Refusal('conflict', 'ticket_in_wave', { id })
  const ticket = queue.tickets.find((one) => one.id === id)
  if (!ticket) return
  const stoppedAt = queue.tickets.find((one) => one.id === queue.stopped?.step)
  drop(change, ticket, 'withdrawn', why)
  if (!stoppedAt || queue.tickets.includes(stoppedAt)) return
  stopMended(change, text('journal_ticket_withdrawn', { id: stoppedAt.id }))
  requestForWaiting(change)
}

/** Nobody wants an abandoned task's work committed. What a wave has already taken goes through. */
export function taskAbandoned(change: QueueChange, task: string): void {
  const queue = change.unit
  queue.waiting = queue.waiting.filter((wait) => wait.task !== task)
  for (const { id } of queue.tickets.filter((ticket) => ticket.task?.id === task && !isInWave(queue, ticket.id)))
    withdrawTicket(change, id, text('withdrawn_task_abandoned'))
}

/** `words` is why a person refuses it, or null if they gave no reason. */
export function validationGiven(change: QueueChange, id: string, isValid: boolean, words: string | null): void {
  const ticket = change.unit.tickets.find((one) => one.id === id && one.state === 'validating')
  if (!ticket) return
  if (isValid) enter(change, ticket)
  else drop(change, ticket, 'withdrawn', text('withdrawn_not_validated', { words: words ?? '' }))
}
