import * as z from 'zod'
import { LABELS } from '../../rules/tasks/task.ts'
import { dueDates } from '../calendar.ts'
import { iso } from '../views/format.ts'
import { listOf, time } from '../views/schemas.ts'
import { operation, pageFrom, paging } from './operation.ts'

const dueDateView = z.object({
  id: z.string(),
  kind: z.enum(['task', 'ask']),
  taskId: z.string(),
  title: z.string(),
  dueAt: time,
  label: z.enum(LABELS),
})

export const calendarOperations = {
  'GET /api/calendar': operation({
    name: 'listDueDates',
    summary: 'List the due dates of tasks and open asks, from 90 days ago, soonest first',
    access: 'read',
    input: z.strictObject(paging),
    output: listOf(dueDateView),
    async handle({ app, say }, page) {
      const { items, next } = pageFrom(await dueDates(app, say), page)
      return { items: items.map((date) => ({ ...date, dueAt: iso(date.dueAt) })), next }
    },
  }),
}
