import * as z from 'zod'
import { SERVER } from '../../rules/actor.ts'
import { record } from '../../rules/change.ts'
import { inDependencyOrder } from '../../rules/goals/graph.ts'
import type { GoalTask } from '../../rules/goals/membership.ts'
import { heirsOf, inheritFailures } from '../../rules/goals/replacing.ts'
import { removeTask, replaceDependency } from '../../rules/goals/steering.ts'
import { Refusal } from '../../rules/refusal.ts'
import { text, verbatim } from '../../rules/text/text.ts'
import { decide } from '../decide.ts'
import { passGate } from '../manager/gate.ts'
import { managerTool } from '../manager/tool.ts'
import { words } from '../operations/operation.ts'
import { catchUp } from '../sensors/transcripts.ts'
import { applyToTask, type Transaction, taskIn } from '../transaction.ts'
import { dependencyNamed } from './enqueue-tool.ts'
import { ALREADY, type GoalCall, ofTask, onOwnGoal, taskNamed, tasksInReach } from './tool-calls.ts'

/** Those that waited for the removed task would otherwise wait for ever. */
async function moveDependents(
  transaction: Transaction,
  { actor }: GoalCall,
  tasks: GoalTask[],
  removed: GoalTask,
  names: string[] | undefined,
): Promise<void> {
  const dependents = tasks.filter(({ waitingFor }) => waitingFor.some(({ id }) => id === removed.id))
  if (dependents.length === 0) return
  if (!names) throw new Refusal('conflict', 'goal_remove_awaited', { ids: dependents.map(({ id }) => id).join(', ') })
  const others = [...new Set(names.map((name) => dependencyNamed(tasks, name)))]
  const ids = others.map(({ id }) => id)
  inDependencyOrder(
    new Map(tasks.map((task) => [task.id, dependents.includes(task) ? [...task.dependsOn, ...ids] : task.dependsOn])),
  )
  if (others.includes(removed)) throw new Refusal('invalid', 'goal_dependency_abandoned', { name: removed.id })
  for (const { id } of dependents)
    await applyToTask(transaction, await taskIn(transaction, id), actor, (change) =>
      replaceDependency(change, removed.id, others),
    )
}

export const removeTool = managerTool({
  name: 'remove',
  summary:
    'Take a task out of the goal: a waiting one, an integrated one, or a failed one that will not be retried. Its branch stays, and its failures count against the tasks that you enqueue in its place.',
  lanes: ['goal'],
  input: ofTask.extend({
    reason: words.max(2000),
    replacedBy: z
      .array(z.string())
      .max(30)
      .optional()
      .describe('What the tasks that wait for it should wait for instead; [] for nothing'),
  }),
  async handle(call, { goal: id, task: name, reason, replacedBy }) {
    await catchUp(call.app, taskNamed(await tasksInReach(call, call.app.store.db, id), name).id)
    return decide(call.app, async (transaction) => {
      const tasks = await tasksInReach(call, transaction.writing.db, id)
      const task = taskNamed(tasks, name)
      if (task.goal.removed) return ALREADY
      await passGate(transaction, call, task.id, (change) => removeTask(change, reason))
      await moveDependents(transaction, call, tasks, task, replacedBy)
      for (const heir of heirsOf(task, tasks))
        await applyToTask(transaction, await taskIn(transaction, heir.id), SERVER, (change) =>
          inheritFailures(change, task),
        )
      await onOwnGoal(transaction, call, (change) =>
        record(change, text('goal_log_task_removed', { title: task.title }), verbatim(reason)),
      )
      return `Task ${task.id} is removed.`
    })
  },
})
