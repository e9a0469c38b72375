import { SERVER } from '../../rules/actor.ts'
import type { Unit } from '../../rules/change.ts'
import { concernsGoal, taskChanged } from '../../rules/goals/events.ts'
import { type Goal, holdOf } from '../../rules/goals/goal.ts'
import { goalChanged } from '../../rules/goals/steering.ts'
import { tasksOfGoal } from '../../store/task-queries.ts'
import { applyToTask, taskIn } from '../transaction.ts'
import type { Watcher } from '../watchers.ts'
import { applyToGoal, goalIn, settleGoals } from './goals.ts'
import { goalKind } from './kind.ts'

export const goalWatcher: Watcher = {
  async task(transaction, { before, after, change }) {
    if (!after.goal || !concernsGoal(before, after)) return
    const actor = before ? SERVER : change.actor
    await applyToGoal(transaction, after.goal.id, (goal) => taskChanged(goal, before, after), actor)
  },

  manager: settleGoals,

  async unit(transaction, { kind, before, change }) {
    if (kind !== goalKind.name) return
    const { app, writing, afterCommit } = transaction
    const holdIn = (unit: Unit): string | null => holdOf(unit as Goal)
    if (!before || holdIn(before) === holdIn(change.unit)) return
    const goal = await goalIn(writing.db, change.unit.id)
    afterCommit.push(() => app.events.emit('goal', goal))
    for (const { id } of await tasksOfGoal(writing.db, goal.id))
      await applyToTask(transaction, await taskIn(transaction, id), change.actor, (task) => goalChanged(task, goal))
  },
}
