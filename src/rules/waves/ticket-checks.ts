import { type Check, check, type Evidence } from '../certificates/check.ts'
import { text } from '../text/text.ts'
import { someOf } from './queue.ts'

export interface TicketEvidence {
  id: string
  subject: string
  tree: string
  /** Its paths that no longer match their hashes. A committed ticket has none. */
  changed: string[]
}

export function ticketChecks({ tickets = [] }: Evidence): Check[] {
  if (tickets.length === 0) return []
  const broken = tickets.filter(({ changed }) => changed.length > 0)
  if (broken.length === 0) return [check('tickets', 'passed', text('check_tickets_intact'))]
  return broken.map(({ id, changed }) =>
    check('tickets', 'failed', text('check_ticket_changed', { id, paths: someOf(changed) })),
  )
}
