import * as z from 'zod'
import { LABELS } from '../../rules/tasks/task.ts'
import { dueDates } from '../calendar.ts'
import { iso } from '../views/format.ts'
import { time } from '../views/message-schemas.ts'
import { listOf } from '../views/schemas.ts'
import { operation, paging } from './operation.ts'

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
    async handle({ app, say }, { limit, after = 0 }) {
      const [dates, end] = [await dueDates(app, say), after + limit]
      const items = dates.slice(after, end).map((date) => ({ ...date, dueAt: iso(date.dueAt) }))
      return { items, next: end < dates.length ? String(end) : null }
    },
  }),
}
