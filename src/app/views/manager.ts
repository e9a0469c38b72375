import * as z from 'zod'
import type { Goal } from '../../rules/goals/goal.ts'
import { MANAGER_AGENTS } from '../../rules/manager/state.ts'
import type { Db } from '../../store/db.ts'
import { loadUnit } from '../../store/other-units.ts'
import { loadTask } from '../../store/tasks.ts'
import { NO_TURNS, type TurnCounts, turnCountsBy } from '../../store/turn-counts.ts'
import { agentNamed, isInstalled } from '../agents.ts'
import type { App } from '../app.ts'
import { goalKind } from '../goals/kind.ts'
import { currentChoice } from '../manager/switch.ts'
import { dayOf } from '../manager/turn-records.ts'

const WEEK_DAYS = 7
const DAY_MS = 86_400_000
const SUBJECTS_SHOWN = 5

const countsView = z.object({
  turns: z.number(),
  idle: z.number().describe('Background turns that changed nothing'),
  failed: z.number(),
  tokens: z.number().describe('Those read from the provider’s cache are left out'),
})

export const managerView = z.object({
  state: z.enum(['off', 'paused', 'on']),
  agent: z.enum(MANAGER_AGENTS).nullable(),
  agents: z.array(z.object({ name: z.enum(MANAGER_AGENTS), installed: z.boolean() })).describe('What it can run on'),
  running: z.number().describe('Turns under way'),
  today: countsView,
  week: countsView.describe('Today and the six days before'),
  lanes: z.array(countsView.extend({ lane: z.string() })).describe('The week, by kind of turn'),
  busiest: z
    .array(countsView.extend({ id: z.string(), name: z.string() }))
    .describe('The tasks and goals that took the most tokens in the week'),
})

export type ManagerView = z.infer<typeof managerView>

function sum(rows: TurnCounts[]): TurnCounts {
  return rows.reduce(
    (total, { turns, idle, failed, tokens }) => ({
      turns: total.turns + turns,
      idle: total.idle + idle,
      failed: total.failed + failed,
      tokens: total.tokens + tokens,
    }),
    NO_TURNS,
  )
}

export function managerAgents(app: App): Promise<ManagerView['agents']> {
  return Promise.all(
    MANAGER_AGENTS.map(async (name) => ({ name, installed: await isInstalled(agentNamed(app, name)) })),
  )
}

async function titleOf(db: Db, id: string): Promise<string> {
  return ((await loadTask(db, id)) ?? (await loadUnit<Goal>(db, goalKind.name, id)))?.title ?? id
}

export async function viewManager(app: App): Promise<ManagerView> {
  const { db } = app.store
  const now = app.clock.now()
  const week = { since: dayOf(now - (WEEK_DAYS - 1) * DAY_MS), limit: WEEK_DAYS }
  const days = await turnCountsBy(db, 'day', week)
  const subjects = await turnCountsBy(db, 'subject', { ...week, lanes: ['task', 'goal'], limit: SUBJECTS_SHOWN })
  return {
    state: app.policy.manager,
    agent: (await currentChoice(app)).agent,
    agents: await managerAgents(app),
    running: app.turns.size,
    today: sum(days.filter(({ key }) => key === dayOf(now))),
    week: sum(days),
    lanes: (await turnCountsBy(db, 'lane', week)).map(({ key, ...counts }) => ({ lane: key, ...counts })),
    busiest: await Promise.all(
      subjects.map(async ({ key: id, ...counts }) => ({ id, name: await titleOf(db, id), ...counts })),
    ),
  }
}
