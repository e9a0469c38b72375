import * as z from 'zod'
import type { Goal } from '../../rules/goals/goal.ts'
import { inDependencyOrder } from '../../rules/goals/graph.ts'
import type { GoalTask } from '../../rules/goals/membership.ts'
import { Refusal } from '../../rules/refusal.ts'
import { text, verbatim } from '../../rules/text/text.ts'
import { inWords } from '../../rules/text/words.ts'
import { decide } from '../decide.ts'
import { planLaunch } from '../launching.ts'
import { managerTool } from '../manager/tool.ts'
import { words } from '../operations/operation.ts'
import { readGoal } from './goals.ts'
import { ofGoal, requireOwnGoal, taskNamed, tasksInReach } from './tool-calls.ts'

const newTask = z.strictObject({
  key: z
    .string()
    .regex(/^[a-z0-9][a-z0-9-]{0,39}$/, 'must be a short name in lower case, such as parse-config')
    .describe('A short name that no other task of the goal has. The same key again makes no second task'),
  title: words.max(200),
  prompt: words
    .max(30_000)
    .describe('All that its agent will know: what to do, where, and how to tell that it is done'),
  after: z.array(z.string()).max(100).default([]).describe('The keys or ids of the tasks whose work it needs'),
})

type NewTask = z.output<typeof newTask>

/** What the person ruled out reaches every agent, whatever the manager remembers to say. */
export function withLimits({ constraints, outOfScope }: Goal, prompt: string): string {
  const items = [...constraints.map(verbatim), ...outOfScope.map((words) => text('prompt_out_of_scope', { words }))]
  return items.length > 0 ? inWords(text('prompt_goal_limits', { prompt, items })) : prompt
}

/** A turn that runs again may word the same task under another key, so an unfinished one's title counts too. */
function twinOf(tasks: GoalTask[], { key, title }: NewTask): GoalTask | undefined {
  const byKey = tasks.find(({ goal }) => goal.key === key)
  if (byKey && byKey.ending?.kind === 'abandoned') throw new Refusal('conflict', 'goal_key_spent', { key })
  return byKey ?? tasks.find((task) => !task.ending && task.title === title.trim())
}

export function dependencyNamed(tasks: GoalTask[], name: string): GoalTask {
  const task = taskNamed(tasks, name)
  if (task.ending?.kind === 'abandoned') throw new Refusal('conflict', 'goal_dependency_abandoned', { name })
  return task
}

export const enqueueTool = managerTool({
  name: 'enqueue',
  summary: 'Add new or differently split work to the goal. Tasks that do not depend on each other run side by side.',
  lanes: ['goal'],
  input: ofGoal.extend({ tasks: z.array(newTask).min(1).max(30) }),
  async handle(call, { goal: id, tasks: given }) {
    const { app, actor } = call
    requireOwnGoal(call, id)
    const byKey = new Map(given.map((task) => [task.key, task]))
    if (byKey.size < given.length || new Set(given.map(({ title }) => title)).size < given.length)
      throw new Refusal('invalid', 'goal_keys_repeat')
    const goal = await readGoal(app, id)
    const choices = { model: goal.model ?? undefined, autonomy: goal.autonomy, plan: false, mayMergeAndDeploy: false }
    const ordered = inDependencyOrder(new Map(given.map(({ key, after }) => [key, after]))).flatMap(
      (key) => byKey.get(key) ?? [],
    )
    const planned = await Promise.all(
      ordered.map(async (task) => {
        const request = {
          ...choices,
          goal: id,
          key: task.key,
          title: task.title,
          prompt: withLimits(goal, task.prompt),
        }
        return { task, launch: await planLaunch(app, { ...request, dependsOn: [] }, goal.owner, actor) }
      }),
    )
    return decide(app, async (transaction) => {
      const earlier = await tasksInReach(call, transaction.writing.db, id)
      const ids = new Map<string, string>()
      const lines: string[] = []
      for (const { task, launch } of planned) {
        const twin = twinOf(earlier, task)
        const after = twin ? [] : task.after.map((name) => ids.get(name) ?? dependencyNamed(earlier, name).id)
        const taskId = twin?.id ?? (await launch(transaction, after))
        ids.set(task.key, taskId)
        lines.push(`${task.key}: ${twin ? 'already there as' : 'enqueued as'} task ${taskId}`)
      }
      return lines.join('\n')
    })
  },
})
