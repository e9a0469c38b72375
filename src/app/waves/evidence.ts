import { subtaskState } from '../../rules/tasks/subtasks.ts'
import type { Task } from '../../rules/tasks/task.ts'
import { compareFiles, pathsOf } from '../../rules/waves/comparison.ts'
import type { Ticket } from '../../rules/waves/queue.ts'
import { isStanding } from '../../rules/waves/task-tickets.ts'
import type { TicketEvidence } from '../../rules/waves/ticket-checks.ts'
import type { App } from '../app.ts'
import { descendantsOf } from '../tasks/family.ts'
import { inCheckout } from './places.ts'
import { readQueue } from './queue.ts'

/** It is read against the ticket's own HEAD, so a wave that is committing it meanwhile changes nothing. */
function changedPaths(app: App, { root, head, files }: Ticket): Promise<string[]> {
  return inCheckout(app, root, async (checkout) => {
    await checkout.startFrom(head)
    return compareFiles(files, (await checkout.stage(pathsOf(files))).files).changed
  })
}

/** Its own tickets, and those of its subtasks that have finished. */
export async function ticketEvidence(app: App, task: Task): Promise<TicketEvidence[]> {
  const below = task.parent ? [] : (await descendantsOf(app, task)).filter((one) => subtaskState(one) === 'finished')
  const { tickets: queued } = await readQueue(app.store.db)
  const evidence: TicketEvidence[] = []
  for (const { id, subject, tree } of [task, ...below].flatMap(({ tickets }) => tickets).filter(isStanding)) {
    const ticket = queued.find((one) => one.id === id)
    evidence.push({ id, subject, tree, changed: ticket ? await changedPaths(app, ticket) : [] })
  }
  return evidence
}
