import { randomUUID } from 'node:crypto'
import { MANAGER } from '../../rules/actor.ts'
import { holdOf } from '../../rules/goals/goal.ts'
import { type Agenda, beginTurn, endTurn, wantsTurn } from '../../rules/goals/turns.ts'
import { verbatim } from '../../rules/text/text.ts'
import type { App } from '../app.ts'
import { runTurn } from '../manager/run-turn.ts'
import { goalPrompt } from './briefing.ts'
import { changeGoalWithTasks, readGoal, whileGoal } from './goals.ts'

const CLOSING_WORDS_KEPT = 2000

/** Its events stay on the goal until it has ended well, so one that a crash cuts short runs again. */
export async function takeGoalTurn(app: App, id: string): Promise<void> {
  const goal = await readGoal(app, id)
  if (!wantsTurn(goal, app.policy) && goal.turnSince === null) return
  const occasion = `${id} ${goal.events[0]?.number ?? `patrol ${goal.patrol.endedAt}`}`
  const { signal, release } = whileGoal(app, id, (now) => holdOf(now) === null)
  const taken: { agenda: Agenda | null } = { agenda: null }
  async function prompt(): Promise<string | null> {
    taken.agenda = await changeGoalWithTasks(app, id, beginTurn)
    return taken.agenda && goalPrompt(app, id, taken.agenda)
  }
  const turn = { id: randomUUID(), occasion, lane: 'goal', goalId: id } as const
  const { result, why, text, acts, tokens } = await runTurn(app, { turn, prompt, signal }).finally(release)
  app.closing.throwIfAborted()
  const said = text.trim().slice(-CLOSING_WORDS_KEPT)
  const words = result === 'done' ? (said ? verbatim(said) : null) : why
  await changeGoalWithTasks(
    app,
    id,
    (change, tasks) => endTurn(change, taken.agenda, { result, words, tokens, hasActed: acts > 0 }, tasks),
    MANAGER,
  )
}
