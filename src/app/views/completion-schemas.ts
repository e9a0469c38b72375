import * as z from 'zod'
import { LABELS } from '../../rules/tasks/task.ts'
import { messageView } from './message-schemas.ts'
import { actor, time } from './schemas.ts'

export const prView = z.object({
  id: z.string(),
  forge: z.enum(['local', 'github']),
  repo: z.string(),
  number: z.number().nullable(),
  url: z.string().nullable(),
  title: z.string().nullable(),
  branch: z.string(),
  base: z.string(),
  head: z.string(),
  state: z.enum(['open', 'draft', 'merged', 'closed']),
  enqueued: z.boolean().describe('In a merge queue, which is not merged'),
  checks: z.enum(['none', 'pending', 'passing', 'failing']),
  conflicts: z.boolean(),
  certified: z.boolean().describe('The certificate covers this head'),
  mergeCommit: z.string().nullable(),
  checkedAt: time,
  stale: z.boolean().describe('The forge has not answered since `checkedAt`'),
  settledAt: time.nullable(),
})

export const certificateView = z.object({
  verified: z.boolean(),
  at: time,
  commit: z.string().nullable(),
  commits: z.array(z.object({ hash: z.string(), subject: z.string() })),
  checks: z.array(
    z.object({
      name: z.string(),
      result: z.enum(['passed', 'failed', 'skipped']),
      detail: z.string(),
      output: z.string().nullable(),
    }),
  ),
})

export const amendmentView = z.object({
  number: z.number(),
  text: z.string(),
  by: actor,
  at: time,
  status: z.enum(['pending', 'claimed', 'applied', 'superseded']),
  statusAt: time,
  attempt: z.number().nullable().describe('The attempt that claimed it'),
})

export const checkpointView = z.object({
  attempt: z.number(),
  at: time,
  why: z.string(),
  step: z.string().nullable(),
  commit: z.string().nullable(),
  amendments: z.array(z.number()),
})

export const subtaskView = z.object({
  id: z.string(),
  title: z.string(),
  state: z.enum(['open', 'finished', 'abandoned']),
  label: z.enum(LABELS),
  why: z.string(),
})

export const receiptView = messageView.extend({
  taskId: z.string().describe('The task that really got it'),
  taskTitle: z.string(),
  askId: z.string().nullable().describe('The subtask’s question that it answered'),
})

export const diffView = z.object({
  from: z.string(),
  head: z.string(),
  files: z.array(
    z.object({
      path: z.string(),
      oldPath: z.string().nullable(),
      status: z.enum(['added', 'deleted', 'modified', 'renamed']),
      added: z.number(),
      removed: z.number(),
      binary: z.boolean(),
      patch: z.string().nullable().describe('Null when binary or too large'),
    }),
  ),
  omittedFiles: z.number(),
})

export type DiffView = z.infer<typeof diffView>
