import { expect } from 'vitest'
import type { App } from '../src/app/app.ts'
import type { ManagerAgent } from '../src/rules/manager/state.ts'
import { pendingEffects } from '../src/store/effects.ts'
import { startManagedVigie } from '../test/support/manager.ts'
import { underMovedClock } from '../test/support/moved-clock.ts'
import type { Step } from '../test/support/scripted-model/index.ts'

const MINUTE_MS = 60_000
const EFFECTS_WITH_TURNS = ['follow', 'patrol', 'chat_turn', 'goal_turn']

async function isManagerBusy({ turns, store, host }: App): Promise<boolean> {
  const pending = await pendingEffects(store.db, host)
  return turns.size > 0 || pending.some(({ kind }) => EFFECTS_WITH_TURNS.includes(kind))
}

/** A real server. Its tasks run on the CLI that is not being judged, and its manager is scripted until `begin`. */
export async function startWorld(agent: ManagerAgent, onBegin: () => void) {
  // The tests' `shell` agent runs its prompt as a script, and no model may be given that.
  const agents = { defaultAgent: agent === 'claude' ? 'codex' : 'claude', agents: { shell: undefined } }
  // The tasks that a model writes for a goal are judged, and never run.
  const config = { ...agents, goals: { autoRun: false } }
  const { vigie, manager } = await startManagedVigie(agent, { config })
  const clock = await underMovedClock(vigie)
  const app = clock.app()
  const settled = () => expect.poll(() => isManagerBusy(app)).toBe(false)

  const world = {
    vigie,
    app,
    async begin() {
      await settled()
      onBegin()
    },

    say: (text: string) => vigie.call('POST /api/chat/messages', { text }),

    /** An earlier exchange, which leaves a card with one task pending. */
    async propose(title: string, request: string) {
      const input = { understood: request, tasks: [{ title, prompt: request, repo: 'app' }] }
      const played = manager.next('chat', [{ tool: 'propose_tasks', input }, { say: 'Here is what I would launch.' }])
      await world.say(request)
      await played
      await settled()
    },

    launch: (title: string, prompt: string, steps: Step[], plan = false) =>
      vigie.launch({ title, prompt: `${prompt} ${vigie.model.script(steps)}`, plan }),

    /** A task whose agent has played these steps, said its last words, and stopped. */
    async stopped(title: string, prompt: string, steps: Step[], lastWords: string) {
      const { id } = await world.launch(title, prompt, [...steps, { say: lastWords }])
      await expect.poll(() => vigie.screen(id)).toContain(lastWords.slice(0, 30))
      await expect.poll(() => app.followed.get(id)?.turn.open).toBe(false)
      return id
    },

    async asking(title: string, prompt: string, question: string, choices: string[] = []) {
      const steps = [{ tool: 'ask', input: { question, choices } }]
      const task = await world.stopped(title, prompt, steps, 'I will wait for the answer.')
      return { task, ask: await vigie.ask(task, 'question') }
    },

    skipMinutes: (minutes: number) => clock.skip(minutes * MINUTE_MS),
    settled,
  }
  return world
}

export type World = Awaited<ReturnType<typeof startWorld>>
