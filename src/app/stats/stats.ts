import * as z from 'zod'
import { CLOSING_RULES } from '../../rules/asks/ask.ts'
import type { Goal } from '../../rules/goals/goal.ts'
import { asksEndedSince } from '../../store/ask-queries.ts'
import { loadUnit } from '../../store/other-units.ts'
import { type TokenSum, tokenSums } from '../../store/token-counts.ts'
import { turnCountsBy } from '../../store/turn-counts.ts'
import { loadWorkspace } from '../../store/workspace.ts'
import type { App } from '../app.ts'
import { dayOf } from '../manager/turn-records.ts'

const GOALS_SHOWN = 10

const tokens = z.object({ tasks: z.number(), manager: z.number() })
const waits = z
  .object({ count: z.number(), medianMs: z.number(), longestMs: z.number() })
  .describe('How long the asks that ended then had been open')

export const statsView = z.object({
  days: z
    .array(
      z.object({
        day: z.iso.date().describe('In the server’s time zone'),
        tokens,
        waits,
        turns: z.object({ total: z.number(), idle: z.number().describe('In the background, and changed nothing') }),
      }),
    )
    .describe('Oldest first, ending today'),
  waits,
  goals: z
    .array(z.object({ id: z.string(), title: z.string(), tokens }))
    .describe('Those that spent most in these days'),
  reopenings: z
    .array(z.object({ rule: z.enum(CLOSING_RULES), count: z.number() }))
    .describe('Since the workspace began, by the rule that had closed the ask'),
})

type Stats = z.infer<typeof statsView>

function startsOfDays(now: number, count: number): number[] {
  const today = new Date(now)
  return Array.from({ length: count }, (_, index) =>
    new Date(today.getFullYear(), today.getMonth(), today.getDate() + 1 - count + index).getTime(),
  )
}

function spent(sums: TokenSum[]): z.infer<typeof tokens> {
  const total = { tasks: 0, manager: 0 }
  for (const sum of sums) total[sum.spender] += sum.tokens
  return total
}

function waited(asks: { waitMs: number }[]): Stats['waits'] {
  const times = asks.map(({ waitMs }) => waitMs).sort((one, other) => one - other)
  const middle = (round: (index: number) => number): number => times[round((times.length - 1) / 2)] ?? 0
  return { count: times.length, medianMs: (middle(Math.floor) + middle(Math.ceil)) / 2, longestMs: times.at(-1) ?? 0 }
}

function costliestGoals({ store }: App, sums: TokenSum[]): Promise<Stats['goals']> {
  const goals = [...new Set(sums.flatMap(({ goal }) => goal ?? []))]
    .map((id) => ({ id, tokens: spent(sums.filter(({ goal }) => goal === id)) }))
    .sort(({ tokens: one }, { tokens: other }) => other.tasks + other.manager - one.tasks - one.manager)
  return Promise.all(
    goals.slice(0, GOALS_SHOWN).map(async (goal) => ({
      ...goal,
      title: (await loadUnit<Goal>(store.db, 'goal', goal.id))?.title ?? goal.id,
    })),
  )
}

export async function viewStats(app: App, dayCount: number): Promise<Stats> {
  const { db } = app.store
  const starts = startsOfDays(app.clock.now(), dayCount)
  const start = Math.min(...starts)
  const sums = await tokenSums(db, dayOf(start))
  const turns = await turnCountsBy(db, 'day', { since: dayOf(start), limit: dayCount })
  const asks = (await asksEndedSince(db, start)).flatMap(({ createdAt, ending }) =>
    ending ? [{ day: dayOf(ending.at), waitMs: Math.max(ending.at - createdAt, 0) }] : [],
  )
  const { reopenings } = await loadWorkspace(db)
  return {
    days: starts.map(dayOf).map((day) => {
      const { turns: total = 0, idle = 0 } = turns.find(({ key }) => key === day) ?? {}
      return {
        day,
        tokens: spent(sums.filter((sum) => sum.day === day)),
        waits: waited(asks.filter((ask) => ask.day === day)),
        turns: { total, idle },
      }
    }),
    waits: waited(asks),
    goals: await costliestGoals(app, sums),
    reopenings: CLOSING_RULES.map((rule) => ({ rule, count: reopenings[rule] ?? 0 }))
      .filter(({ count }) => count > 0)
      .sort((one, other) => other.count - one.count),
  }
}
