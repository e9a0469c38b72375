import { record } from '../change.ts'
import { text } from '../text/text.ts'
import type { CommitQueue, QueueChange, Ticket } from './queue.ts'
import { requestForWaiting } from './triggers.ts'

export interface Frozen {
  ticket: Ticket
  path: string
}

/** The first frozen path that the test accepts. It is given each path whole, from its checkout's root. */
export function findFrozen({ tickets }: CommitQueue, isTouched: (absolute: string) => boolean): Frozen | null {
  for (const ticket of tickets) {
    const file = ticket.files.find(({ path }) => isTouched(`${ticket.root}/${path}`))
    if (file) return { ticket, path: file.path }
  }
  return null
}

export function frozenAmong(queue: CommitQueue, root: string, paths: string[]): Frozen | null {
  const wanted = new Set(paths.map((path) => `${root}/${path}`))
  return findFrozen(queue, (absolute) => wanted.has(absolute))
}

/** Only the first refusal starts a wave, so an agent that insists cannot keep one running. */
export function waitForPath(change: QueueChange, task: string, { ticket, path }: Frozen): void {
  const queue = change.unit
  if (queue.waiting.some((wait) => wait.task === task && wait.ticket === ticket.id)) return
  queue.waiting.push({ task, ticket: ticket.id, path })
  record(change, text('trigger_frozen_path', { task, ticket: ticket.id, path }))
  requestForWaiting(change)
}
