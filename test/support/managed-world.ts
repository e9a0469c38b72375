import { dueEvents, turnEnded } from '../../src/rules/following/events.ts'
import { beginAct } from '../../src/rules/following/limits.ts'
import { whoFollows } from '../../src/rules/tasks/control.ts'
import type { TaskChange } from '../../src/rules/tasks/task.ts'
import { inWords } from '../../src/rules/text/words.ts'
import { runningTask, type WorldSetup } from './task-world.ts'

/** A running task under the rules alone, with a manager that is on. */
export function managedTask(setup: WorldSetup = {}) {
  const world = runningTask({ ...setup, policy: { manager: 'on', ...setup.policy } })
  const due = () => dueEvents(world.task, world.now, world.policy)
  return Object.assign(world, {
    /** The types of the events that a turn would take now. */
    due: () => due().map(({ type }) => type),
    follows: () => inWords(whoFollows(world.task, world.now, world.policy)),
    /** An act of the manager's, through its limits. */
    acts: <Result>(rule: (change: TaskChange) => Result) =>
      world.manager((change) => {
        beginAct(change)
        return rule(change)
      }),
    /** Begins a turn, and returns how to end it. */
    beginTurn() {
      const taken = due()
      return (handled = true) => world.server((change) => turnEnded(change, taken, handled))
    },
    setManager(manager: 'on' | 'paused' | 'off') {
      world.policy = { ...world.policy, manager }
      world.server(() => undefined)
    },
  })
}

export type ManagedWorld = ReturnType<typeof managedTask>
