import * as z from 'zod'
import { CLAIMED_TRIGGERS, TICKET_STATES } from '../../rules/waves/queue.ts'
import { VERDICTS } from '../../rules/waves/wave.ts'
import { actor, time } from './schemas.ts'

export const taskTicketView = z.object({
  id: z.string(),
  repo: z.string(),
  subject: z.string(),
  state: z.enum(TICKET_STATES),
  pathCount: z.number(),
  commit: z.string().nullable(),
  at: time,
})

export const ticketView = taskTicketView.extend({
  rank: z.number().nullable().describe('Its place among the queued tickets, from 1'),
  taskId: z.string().nullable(),
  taskTitle: z.string().nullable(),
  by: actor,
  paths: z.array(z.string()).describe('The first of its frozen paths; all of them when one ticket is read'),
  dependsOn: z.array(z.string()),
  changes: z.array(z.string()),
  check: z.enum(['none', 'running', 'passed', 'failed']),
  awaitedBy: z.array(z.string()).describe('The tasks that wait for one of its paths'),
  inWave: z.boolean(),
  why: z.string().nullable().describe('Why it left the queue with no commit'),
})

export const ticketDetailView = ticketView.extend({
  message: z.string(),
  patch: z.string().nullable().describe('Null when it is too large, or git no longer has it'),
})

const waveView = z.object({
  id: z.string(),
  trigger: z.enum([...CLAIMED_TRIGGERS, 'restore']),
  by: actor,
  startedAt: time,
  endedAt: time.nullable(),
  verdicts: z.array(
    z.object({
      kind: z.enum(['ticket', 'pin', 'shared']),
      id: z.string().describe('The ticket; for a pin, the repository that it pins'),
      repo: z.string(),
      subject: z.string(),
      verdict: z.enum(VERDICTS),
      commit: z.string().nullable(),
    }),
  ),
  stoppedBecause: z.string().nullable(),
  remaining: z
    .array(z.object({ repo: z.string(), head: z.string(), count: z.number(), lines: z.array(z.string()) }))
    .describe('What each repository still had uncommitted, as the first lines of `git status --short`'),
})

export const wavesView = z.object({
  waves: z.array(waveView).describe('In the order in which they ran; none when there was nothing to commit'),
  stopped: z.boolean(),
})

export const queueView = z.object({
  tickets: z.array(ticketView),
  entries: z
    .array(z.object({ repo: z.string(), path: z.string(), count: z.number(), changes: z.array(z.string()) }))
    .describe('The uncommitted entries of each shared file'),
  owedPins: z.array(z.object({ repo: z.string(), on: z.string() })),
  stoppedBecause: z.string().nullable(),
  endOfDayAt: time.nullable().describe('The next scheduled wave, if anything waits for one'),
  waves: z.array(waveView).describe('The latest, newest first, with the one under way'),
})

export type TicketView = z.infer<typeof ticketView>
export type WaveView = z.infer<typeof waveView>
export type QueueView = z.infer<typeof queueView>
