import * as z from 'zod'
import { EXECUTION, PROGRESS } from '../../rules/goals/goal.ts'
import { CONTROLS } from '../../rules/goals/lifecycle.ts'
import { STOP_CAUSES } from '../../rules/goals/membership.ts'
import { askView } from './ask-schemas.ts'
import { prView } from './completion-schemas.ts'
import { autonomySchema, time } from './schemas.ts'
import { journalEntryView, taskView } from './task-schemas.ts'

export const mainMergeSchema = z.enum(['approve', 'auto'])

export const goalDraftView = z.object({
  terms: z.object({
    title: z.string(),
    purpose: z.string(),
    outOfScope: z.array(z.string()),
    criteria: z.array(z.string()),
    constraints: z.array(z.string()),
    repo: z.string(),
    target: z.string(),
  }),
  choices: z.object({
    agent: z.string(),
    model: z.string().nullable(),
    autonomy: autonomySchema,
    autoRun: z.boolean(),
    mainMerge: mainMergeSchema,
  }),
})

export const goalView = z.object({
  id: z.string(),
  title: z.string(),
  repo: z.string(),
  target: z.string(),
  branch: z.string(),
  progress: z.enum(PROGRESS),
  execution: z.enum(EXECUTION),
  why: z.string().describe('The need, or what it is doing or waiting for'),
  needsYou: z.boolean().describe('It has an open ask, or one of its tasks has'),
  counts: z.object({ done: z.number(), total: z.number(), held: z.number().describe('Waiting to be run') }),
  owner: z.string(),
  createdAt: time,
  endedAt: time.nullable(),
  tokens: z.number().describe('Its tasks’ and its manager’s'),
  controls: z
    .array(z.object({ act: z.enum(CONTROLS), confirm: z.string() }))
    .describe('What a person can do to it now, and the question to put to them first'),
})

const goalTaskView = taskView.extend({
  key: z.string().nullable().describe('The manager’s name for it'),
  dependsOn: z.array(z.string()),
  attempt: z.number(),
  failures: z.number(),
  stop: z.object({ cause: z.enum(STOP_CAUSES), why: z.string(), at: time }).nullable(),
  removed: z.boolean(),
  integration: z.object({
    state: z.enum(['integrated', 'not_integrated', 'unknown']),
    why: z.string(),
    commit: z.string().nullable(),
  }),
  tokens: z.number(),
})

export const goalDetailView = goalView.extend({
  purpose: z.string(),
  outOfScope: z.array(z.string()),
  criteria: z.array(z.object({ text: z.string(), checked: z.string().nullable().describe('How, once it is claimed') })),
  constraints: z.array(z.string()),
  agent: z.string(),
  model: z.string().nullable(),
  autonomy: autonomySchema,
  autoRun: z.boolean(),
  mainMerge: mainMergeSchema,
  head: z.string().nullable().describe('The branch’s, in git'),
  tasks: z.array(goalTaskView).describe('Oldest first'),
  asks: z.array(askView).describe('Its own open ones, most urgent first'),
  answers: z.array(z.object({ question: z.string(), answer: z.string(), at: time })),
  completion: z.object({ commit: z.string(), at: time, forPerson: z.array(z.string()) }).nullable(),
  pr: prView.omit({ id: true, certified: true, settledAt: true }).nullable(),
  manager: z.object({
    state: z.enum(['off', 'paused', 'on']),
    busySince: time.nullable(),
    pendingEvents: z.number(),
    failedEvents: z.number(),
    nextPatrolAt: time.nullable(),
    tokens: z.number(),
  }),
  tokenBudget: z.number().nullable(),
  notices: z.array(z.string()),
})

export const workLogEntryView = journalEntryView.extend({ patrol: z.boolean().describe('It only records a patrol') })

export type GoalView = z.infer<typeof goalView>
export type GoalTaskView = z.infer<typeof goalTaskView>
export type GoalDetailView = z.infer<typeof goalDetailView>
export type WorkLogEntryView = z.infer<typeof workLogEntryView>
