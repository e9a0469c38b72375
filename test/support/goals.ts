import { expect } from 'vitest'
import type { Api, GoalDetailView } from '../../src/app/api.ts'
import type { ManagerStep, PlayedTurn } from './manager.ts'
import type { Vigie } from './vigie.ts'

export const TERMS = { title: 'Greet', purpose: 'Greet visitors', criteria: ['It says hello'], repo: 'app' }

/** Registers a goal, and returns the ways to follow it. */
export async function registerGoal(vigie: Vigie, terms: Partial<Api['POST /api/goals']['input']> = {}) {
  return followGoal(vigie, await vigie.call('POST /api/goals', { ...TERMS, ...terms }))
}

export function followGoal(vigie: Vigie, { id, branch }: { id: string; branch: string }) {
  const read = () => vigie.call('GET /api/goals/{id}', { id })

  /** Waits until the goal matches, and returns it. */
  async function until(expected: object, timeout?: number): Promise<GoalDetailView> {
    let goal!: GoalDetailView
    await expect.poll(async () => (goal = await read()), timeout ? { timeout } : {}).toMatchObject(expected)
    return goal
  }

  const log = async () => (await vigie.call('GET /api/goals/{id}/log', { id, limit: 1000 })).items.reverse()

  return {
    id,
    branch,
    read,
    until,
    log,
    logged: async (code: string) => (await log()).filter((entry) => entry.code === code),
    /** A person's own task in the goal, for the `shell` agent. */
    add: (title: string, lines: string[], dependsOn: string[] = []) =>
      vigie.call('POST /api/tasks', { goal: id, title, prompt: lines.join('\n'), dependsOn }),
    complete: async () =>
      vigie.call('POST /api/goals/{id}/complete', { id, commit: (await read()).head, checks: ['Read the diff'] }),
  }
}

export function goalIdIn({ prompt }: PlayedTurn) {
  return /Goal (goal-\w+) is/.exec(prompt)[1]
}

export function headIn({ prompt }: PlayedTurn) {
  return /, is at (\w{40})\./.exec(prompt)[1]
}

export function eventsIn({ prompt }: PlayedTurn) {
  return prompt.split('## Events to handle, in order')[1] ?? ''
}

/** A call of one of the goal's tools, on the goal that the turn is about. */
export function onGoal(tool: string, input: object | ((turn: PlayedTurn) => object) = {}): ManagerStep {
  return (turn) => ({ tool, input: { goal: goalIdIn(turn), ...(typeof input === 'function' ? input(turn) : input) } })
}
