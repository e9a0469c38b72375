import * as z from 'zod'
import { statsView, viewStats } from '../stats/stats.ts'
import { operation } from './operation.ts'

export const statsOperations = {
  'GET /api/stats': operation({
    name: 'getStats',
    summary: 'Tokens, the time that asks waited, the manager’s turns, and reopened asks',
    access: 'read',
    input: z.strictObject({ days: z.coerce.number<number>().int().min(1).max(90).default(14) }),
    output: statsView,
    handle: ({ app }, { days }) => viewStats(app, days),
  }),
}
