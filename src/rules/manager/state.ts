import { type Change, record } from '../change.ts'
import type { Policy } from '../policy.ts'
import { text } from '../text/text.ts'
import type { Workspace } from '../workspace/workspace.ts'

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

export function chooseManager(change: Change<Workspace>, current: ManagerChoice, chosen: ManagerChoice): void {
  change.unit.manager = chosen
  if (current.agent === chosen.agent && current.paused === chosen.paused) return
  record(change, text(`journal_manager_${managerState(chosen)}`, { agent: chosen.agent ?? '' }))
}

/** Returns the state that it replaces. */
export function noteManagerState({ unit }: Change<Workspace>, state: Policy['manager']): Policy['manager'] {
  const { managerWas = 'off' } = unit
  unit.managerWas = state
  return managerWas
}
