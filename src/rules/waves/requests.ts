import { asOrder, clausesOf, isPlainOrder, mentions, orders, singlesOut } from '../consent/index.ts'
import type { ClaimedTrigger, TicketStub } from './queue.ts'

type Named = Pick<TicketStub, 'id' | 'subject' | 'task'>

function nameOf({ subject, task }: Named): string {
  return `${subject}\n${task?.title ?? ''}`
}

/** Whether a person's whole message ends the day, or asks for a push. */
export function declares(written: string, trigger: ClaimedTrigger): boolean {
  return trigger !== 'needed' && isPlainOrder(written, trigger === 'push' ? 'push' : 'endDay')
}

/** The clause that gives the order has to name the ticket: by its id, its subject or its task. */
export function asksToWithdraw(written: string, ticket: Named, queued: Named[]): boolean {
  const message = asOrder(written).normalize('NFKC')
  const others = queued.filter(({ id }) => id !== ticket.id).map(nameOf)
  // "T-1, T-2 and T-3" is one clause.
  const clauses = clausesOf(message.replace(/(?<=\bT-\d+)(?:,|、|,? and|,? et)\s*(?=T-\d)/gi, ' '))
  function names(clause: string): boolean {
    const ids: string[] | null = clause.toUpperCase().match(/\bT-\d+\b/g)
    if (ids) return ids.includes(ticket.id)
    return singlesOut(clause, nameOf(ticket), others) || (others.length === 0 && /ticket|チケット/i.test(clause))
  }
  return isPlainOrder(message, 'withdraw') && clauses.some((clause) => orders(clause, 'withdraw') && names(clause))
}

/** It has to name the file or give the lines, whose own words are no part of the sentence. */
export function asksToRecord(written: string, path: string, lines: string): boolean {
  const sentence = asOrder(written.replace(lines, ''))
  const file = path.replace(/^.*\/|\.\w+$/g, '').replace(/[._-]/g, ' ')
  const isNamed = written.includes(path) || written.includes(lines) || mentions(sentence, file)
  return isNamed && isPlainOrder(sentence, 'record')
}
