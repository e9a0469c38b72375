import { causeGone } from '../asks/lifecycle.ts'
import { beginCertification } from '../certificates/certification.ts'
import { record } from '../change.ts'
import { tellFromVigie, withdrawPointless } from '../messages/queue.ts'
import { reopenTask, wasDone } from '../tasks/reopening.ts'
import type { Task, TaskChange } from '../tasks/task.ts'
import { type Text, text, verbatim } from '../text/text.ts'
import type { TicketStub } from './queue.ts'

const TICKETS_KEPT = 200

/** A ticket as its task knows it. The queue keeps it up to date, in the commit that changes it. */
export type TaskTicket = Pick<TicketStub, 'id' | 'repo' | 'subject' | 'tree' | 'pathCount' | 'state' | 'commit' | 'at'>

export function isStanding({ state }: TaskTicket): boolean {
  return state === 'queued' || state === 'committed'
}

/** The verdict on a task waits for these to enter the queue, or not. */
export function hasUnripeTicket({ tickets }: Task): boolean {
  return tickets.some(({ state }) => state === 'checking' || state === 'validating')
}

export function tellUnlessEnded(change: TaskChange, body: Text, wakes = true): void {
  if (!change.unit.ending) tellFromVigie(change, { purpose: 'notice', body, wakes })
}

/** A certificate is bound to its tickets, so one more or one less voids it. A commit of them does not. */
function ticketsAltered(change: TaskChange, why: Text): void {
  const task = change.unit
  if (task.certifying) return beginCertification(change)
  if (!task.certificate?.verified || task.ending || task.accepted) return
  task.certificate = null
  withdrawPointless(change, text('withdrawn_certificate_void'), ({ purpose }) => purpose === 'verdict')
  record(change, text('journal_voided'), why)
  causeGone(change, 'review', why)
}

export function ticketChanged(change: TaskChange, ticket: TicketStub): void {
  const task = change.unit
  const { id, repo, subject, tree, pathCount, state, commit, at, why } = ticket
  const known = task.tickets.find((one) => one.id === id)
  const wasChecking = known?.state === 'checking'
  if (known) Object.assign(known, { state, commit })
  else task.tickets = [...task.tickets, { id, repo, subject, tree, pathCount, state, commit, at }].slice(-TICKETS_KEPT)
  const entry = text(`journal_ticket_${state}`, { id, repo })
  record(change, entry, why ?? verbatim(commit ?? subject))

  if (state === 'committed') return
  const isDropped = state === 'withdrawn' || state === 'refused'
  const isNews = state === 'withdrawn' && why?.code !== 'withdrawn_by_depositor'
  const isLateResult = wasChecking && ticket.isLate
  if (isNews || isLateResult) tellUnlessEnded(change, text(`ticket_is_${state}`, { id, why: why ?? '' }))
  // The agent has more to do, and finishes again when it has done it.
  const mustFinishAgain = known ? isDropped && task.finish && !task.accepted && !task.ending : wasDone(task)
  if (mustFinishAgain) reopenTask(change, entry)
  else if (!known || task.certifying) ticketsAltered(change, entry)
}
