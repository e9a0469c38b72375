import * as z from 'zod'
import { MANAGER_AGENTS, type ManagerAgent } from '../../rules/manager/state.ts'
import { Refusal } from '../../rules/refusal.ts'
import { installedAgent } from '../agents.ts'
import type { App } from '../app.ts'
import { currentChoice, switchManager } from '../manager/switch.ts'
import { managerAgents, managerView, viewManager } from '../views/manager.ts'
import { waveBeforeManagerChange } from '../waves/requests.ts'
import { operation } from './operation.ts'

async function agentToRunOn(app: App, named: ManagerAgent | undefined): Promise<ManagerAgent> {
  const preferred = named ?? (await currentChoice(app)).agent ?? app.settings.manager.agent
  const agent = preferred ?? (await managerAgents(app)).find(({ installed }) => installed)?.name
  if (!agent) throw new Refusal('conflict', 'manager_has_no_agent')
  await installedAgent(app, agent)
  return agent
}

export const managerOperations = {
  'GET /api/manager': operation({
    name: 'getManager',
    summary: 'Whether the manager is on, what it can run on, and its turns and tokens',
    access: 'read',
    input: z.strictObject({}),
    output: managerView,
    handle: ({ app }) => viewManager(app),
  }),

  'POST /api/manager': operation({
    name: 'switchManager',
    summary: 'Turn the manager on or off, or pause or resume its background turns',
    access: 'write',
    input: z
      .strictObject({
        action: z.enum(['on', 'off', 'pause', 'resume']),
        agent: z.enum(MANAGER_AGENTS).optional().describe('By default the present one, else the first installed'),
      })
      .refine(({ action, agent }) => action === 'on' || !agent, { path: ['agent'], error: 'goes only with `on`' }),
    output: managerView,
    async handle({ app, actor }, { action, agent: named }) {
      const agent = action === 'on' ? await agentToRunOn(app, named) : null
      const present = (await currentChoice(app)).agent
      if (agent && present && agent !== present) await waveBeforeManagerChange(app, actor)
      await switchManager(app, actor, (current) => {
        if (action === 'on' || action === 'off') return { agent, paused: false }
        if (!current.agent) throw new Refusal('conflict', 'turn_manager_off')
        return { agent: current.agent, paused: action === 'pause' }
      })
      return viewManager(app)
    },
  }),
}
