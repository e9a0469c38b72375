import type { Policy } from '../policy.ts'

export const MANAGER_AGENTS = ['claude', 'codex'] as const

export type ManagerAgent = (typeof MANAGER_AGENTS)[number]

/** With no agent, the manager is off. */
export interface ManagerChoice {
  agent: ManagerAgent | null
  paused: boolean
}

/** What a person last chose, else what the settings say. */
export function managerChoice(chosen: ManagerChoice | undefined, configured: ManagerAgent | undefined): ManagerChoice {
  return chosen ?? { agent: configured ?? null, paused: false }
}

export function managerState({ agent, paused }: ManagerChoice): Policy['manager'] {
  if (!agent) return 'off'
  return paused ? 'paused' : 'on'
}
