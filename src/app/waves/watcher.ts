import { SERVER } from '../../rules/actor.ts'
import type { TaskChange } from '../../rules/tasks/task.ts'
import { text } from '../../rules/text/text.ts'
import { type CommitQueue, emptyQueue, findTicket } from '../../rules/waves/queue.ts'
import { tellUnlessEnded, ticketChanged } from '../../rules/waves/task-tickets.ts'
import { taskAbandoned } from '../../rules/waves/tickets.ts'
import { applyToTask, taskIn } from '../transaction.ts'
import { applyToUnit } from '../units/changes.ts'
import type { Watcher } from '../watchers.ts'
import { queueKind, readQueue } from './queue.ts'

type News = [task: string, rule: (change: TaskChange) => void]

function newsForTasks(before: CommitQueue, after: CommitQueue): News[] {
  const states = new Map([...before.departed, ...before.tickets].map(({ id, state }) => [id, state]))
  const news: News[] = []
  for (const ticket of [...after.departed, ...after.tickets]) {
    if (ticket.task && states.get(ticket.id) !== ticket.state)
      news.push([ticket.task.id, (change) => ticketChanged(change, ticket)])
  }
  for (const { task, ticket: id, path } of before.waiting) {
    if (!after.tickets.some((ticket) => ticket.id === id))
      news.push([task, (change) => tellUnlessEnded(change, text('tell_path_free', { path, id }))])
  }
  const { stopped } = after
  const culprit = stopped?.step && stopped.step !== before.stopped?.step ? findTicket(after, stopped.step) : undefined
  // The person is asked, so the agent is not woken.
  if (stopped && culprit?.task) {
    const note = text('tell_wave_stopped', { id: culprit.id, why: stopped.why })
    news.push([culprit.task.id, (change) => tellUnlessEnded(change, note, false)])
  }
  return news
}

/** Keeps the queue and its tasks in step. */
export const queueWatcher: Watcher = {
  async task(transaction, { before, after }) {
    if (after.workplace.kind !== 'shared' || after.ending?.kind !== 'abandoned' || before?.ending) return
    const queue = await readQueue(transaction.writing.db)
    await applyToUnit(transaction, queueKind, queue, SERVER, (change) => taskAbandoned(change, after.id))
  },

  async unit(transaction, { kind, before, change }) {
    if (kind !== queueKind.name) return
    for (const [id, rule] of newsForTasks((before ?? emptyQueue()) as CommitQueue, change.unit as CommitQueue))
      await applyToTask(transaction, await taskIn(transaction, id), change.actor, rule)
  },
}
