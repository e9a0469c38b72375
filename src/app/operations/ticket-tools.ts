import * as z from 'zod'
import { AGENT } from '../../rules/actor.ts'
import { Refusal } from '../../rules/refusal.ts'
import { isNewReport } from '../../rules/tasks/reports.ts'
import { isAbandoned, type Task } from '../../rules/tasks/task.ts'
import { text } from '../../rules/text/text.ts'
import type { Place } from '../../rules/waves/plan.ts'
import { withdrawTicket } from '../../rules/waves/tickets.ts'
import { decide } from '../decide.ts'
import { readTask } from '../read-task.ts'
import { applyToTask, type Transaction, taskIn } from '../transaction.ts'
import { reportReplyView } from '../views/task-schemas.ts'
import { applyToQueue } from '../waves/changes.ts'
import { deposit } from '../waves/deposits.ts'
import { appendEntry, reserveChangeId, sharedFileAt } from '../waves/pen.ts'
import { sharedPlace } from '../waves/places.ts'
import { operation, type TaskCall, withinMessageLimit, words } from './operation.ts'
import { reply } from './reporting.ts'

/** A name made of spaces is a name. */
export const filePath = z
  .string()
  .min(1)
  .max(4096)
  .refine((path) => !path.includes('\0'), 'must not hold a NUL character')

export const changeId = z.string().regex(/^[^\s,\p{Cc}]{1,100}$/u, 'must be one word, such as C-12')

export const folderInput = filePath.startsWith('/').optional().describe('What relative paths start from')

export const ticketInput = {
  paths: z.array(filePath).min(1).describe('Each file added, changed or deleted: no globs, no folders'),
  message: words.describe('The commit message'),
  dependsOn: z.array(z.string()).max(100).default([]).describe('Tickets that must be committed first'),
  changes: z.array(changeId).max(100).default([]).describe('The change ids that it accounts for'),
  folder: folderInput,
}

const otherRepo = z.string().optional().describe('Another shared repository than yours')

async function taskAndPlace({ app, taskId }: TaskCall, repo: string | undefined): Promise<[Task, Place]> {
  const task = await readTask(app, taskId)
  if (task.workplace.kind !== 'shared' || !task.repo) throw new Refusal('conflict', 'task_not_in_shared_checkout')
  return [task, await sharedPlace(app, repo ?? task.repo)]
}

async function isNewCall({ taskId, reportId }: TaskCall, transaction: Transaction): Promise<boolean> {
  const task = await taskIn(transaction, taskId)
  if (isAbandoned(task)) throw new Refusal('conflict', 'report_task_abandoned')
  return applyToTask(transaction, task, AGENT, (change) => isNewReport(change, reportId))
}

function onlyTicket({ tickets }: Task): string {
  const ids = tickets.filter(({ state }) => ['checking', 'validating', 'queued'].includes(state)).map(({ id }) => id)
  if (ids.length === 1 && ids[0]) return ids[0]
  throw new Refusal('invalid', 'ticket_which', { ids: ids.join(', ') || '-' })
}

export const ticketTools = {
  'POST /api/report/deposit_ticket': operation({
    name: 'deposit_ticket',
    summary:
      'In a shared checkout, instead of committing: declare a piece of work finished. Its files are frozen until Vigie commits them.',
    access: 'task',
    input: z.strictObject({ ...ticketInput, repo: otherRepo }),
    output: reportReplyView.extend({ ticket: z.string().nullable() }),
    async handle(call, { repo, folder, ...said }) {
      const [task, place] = await taskAndPlace(call, repo)
      withinMessageLimit(call.app, said.message)
      // A replay would otherwise be refused the paths that it froze itself.
      const isReplay = call.reportId !== null && task.reportIds.includes(call.reportId)
      const request = { ...said, place, from: folder ?? place.root, task: { id: task.id, title: task.title } }
      const ticket = isReplay
        ? null
        : await deposit(call.app, request, { actor: AGENT, isNew: (transaction) => isNewCall(call, transaction) })
      const outcome = ticket && text(`ticket_is_${ticket.state}`, { id: ticket.id, why: ticket.why ?? '' })
      return { ...reply(task, outcome ?? text('reply_repeated')), ticket: ticket?.id ?? null }
    },
  }),

  'POST /api/report/withdraw_ticket': operation({
    name: 'withdraw_ticket',
    summary: 'Take a ticket of yours out of the queue, with those that depend on it. Its files stay as they are.',
    access: 'task',
    input: z.strictObject({ id: z.string().optional().describe('Not needed when you have only one in the queue') }),
    output: reportReplyView,
    handle: (call, input) =>
      decide(call.app, async (transaction) => {
        const task = await taskIn(transaction, call.taskId)
        if (!(await isNewCall(call, transaction))) return reply(task, text('reply_repeated'))
        const id = input.id ?? onlyTicket(task)
        await applyToQueue(transaction, AGENT, (change) =>
          withdrawTicket(change, id, text('withdrawn_by_depositor'), task.id),
        )
        return reply(task, text('ticket_is_withdrawn', { id, why: '' }))
      }),
  }),

  'POST /api/report/reserve_change': operation({
    name: 'reserve_change',
    summary: 'In a shared checkout: take the next change id, which nobody else will get.',
    access: 'task',
    input: z.strictObject({ repo: otherRepo }),
    output: reportReplyView.extend({ change: z.string() }),
    async handle(call, { repo }) {
      const [task, place] = await taskAndPlace(call, repo)
      const id = await reserveChangeId(call.app, place, AGENT)
      return { ...reply(task, text('reply_change_reserved', { id })), change: id }
    },
  }),

  'POST /api/report/append_shared': operation({
    name: 'append_shared',
    summary: 'In a shared checkout: append an entry to a shared file, such as the change log. Never edit one yourself.',
    access: 'task',
    input: z.strictObject({
      path: filePath,
      text: words.describe('The lines to append, as they should read'),
      change: changeId.describe('The change that it belongs to'),
      repo: otherRepo,
      folder: folderInput,
    }),
    output: reportReplyView,
    async handle(call, input) {
      const [task, place] = await taskAndPlace(call, input.repo)
      const path = await sharedFileAt(place, input.folder ?? place.root, input.path)
      const entry = { path, text: withinMessageLimit(call.app, input.text), change: input.change }
      await appendEntry(call.app, place, entry, { actor: AGENT, isNew: (transaction) => isNewCall(call, transaction) })
      return reply(task, text('reply_entry_written', { path }))
    },
  }),
}
