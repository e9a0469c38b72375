import type { ManagerAgent } from '../../src/rules/manager/state.ts'
import { startVigie } from './vigie.ts'

export type { ManagerStep, PlayedTurn } from './scripted-model/manager-player.ts'

/** A Vigie whose manager is on, on the real CLI, and the scripts that its model follows. */
export async function startManagedVigie(agent: ManagerAgent = 'claude', setup: Parameters<typeof startVigie>[0] = {}) {
  const config = { ...setup.config, manager: { agent, ...(setup.config?.manager as object) } }
  const vigie = await startVigie({ ...setup, config })
  return { vigie, manager: vigie.model.manager }
}
