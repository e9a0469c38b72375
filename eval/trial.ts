import { agentNamed } from '../src/app/agents.ts'
import { inheritedEnv } from '../src/app/inherited-env.ts'
import type { EndedTurn } from '../src/app/manager/running-turn.ts'
import type { ManagerAgent } from '../src/rules/manager/state.ts'
import { inWords } from '../src/rules/text/words.ts'
import { vigieHome } from '../src/settings/home.ts'
import { loadSettings } from '../src/settings/workspace-settings.ts'
import type { ManagerStep } from '../test/support/manager.ts'
import { type Label, mistakesIn, type Situation } from './situation.ts'
import { startWorld } from './world.ts'

export interface Subject {
  agent: ManagerAgent
  model?: string
  /** In place of a real model, a script that plays each label's example. */
  scripted?: 'right' | 'wrong'
}

/** The CLI as the person's own Vigie would run it. */
async function ownProgram(agent: ManagerAgent) {
  const settings = await loadSettings(vigieHome(process.env))
  return agentNamed({ settings, env: inheritedEnv(process.env) }, agent).program
}

function playing(example: 'right' | 'wrong', labelled: () => Promise<Label>): ManagerStep[] {
  const reply = async () => ({ say: (example === 'right' && (await labelled()).mentions) || 'Done.' })
  return [async () => (await labelled())[example] ?? reply(), reply]
}

/** Puts the subject in one situation, and returns its mistakes. Rejects if it could not be judged. */
export async function trial({ lane, stage }: Situation, { agent, model, scripted }: Subject) {
  const program = scripted ? null : await ownProgram(agent)
  let judge!: (turn: EndedTurn) => void
  const judged = new Promise<EndedTurn>((resolve) => (judge = resolve))

  const world = await startWorld(agent, () => {
    const { app, vigie } = world
    // In memory alone, since that environment may hold a key.
    if (program) app.settings.agents[agent] = program
    if (scripted)
      void vigie.model.manager.next(
        lane,
        playing(scripted, () => staging),
      )
    app.settings.manager.model = model
    app.events.on('turnEnded', (ended) => ended.turn.lane === lane && judge(ended))
  })
  const staging = stage(world)
  const [label, turn] = await Promise.all([staging, judged])
  // Nothing more is spent on what that turn set off.
  await world.vigie.call('POST /api/manager', { action: 'off' })

  if (turn.why && turn.why.code !== 'turn_looping') throw new Error(`Not judged: ${inWords(turn.why)}`)
  return { turn, mistakes: [...(turn.why ? [inWords(turn.why)] : []), ...mistakesIn(turn, label)] }
}
