import * as z from 'zod'
import { decide } from '../decide.ts'
import { planLaunch } from '../launching.ts'
import { autonomySchema } from '../views/schemas.ts'
import { taskDetailView } from '../views/task-schemas.ts'
import { viewTaskDetail } from '../views/tasks.ts'
import { moment, operation, words } from './operation.ts'

export const modelName = z.string().regex(/^\w[^\s\0]*$/, 'must be a model’s name')

export const launchTask = operation({
  name: 'launchTask',
  summary: 'Launch a task in its own worktree',
  access: 'write',
  status: 201,
  input: z.strictObject({
    prompt: words.describe('Or only the URL or number of a GitHub issue'),
    repo: z.string().optional().describe('Required, except for a subtask or in a goal'),
    title: words.optional(),
    agent: z.string().optional(),
    model: modelName.optional(),
    plan: z.boolean().default(false),
    autonomy: autonomySchema.default('default'),
    mayMergeAndDeploy: z.boolean().default(false).describe('Its merges and deployments raise no ask'),
    dueAt: moment.optional(),
    dependsOn: z.array(z.string()).max(100).default([]),
    goal: z.string().optional().describe('It starts from that goal’s branch, and is integrated into it'),
    parent: z.string().optional().describe('Makes it a subtask, which starts from that task’s branch'),
  }),
  output: taskDetailView,
  async handle({ app, person, actor, say }, input) {
    return viewTaskDetail(app, await decide(app, await planLaunch(app, input, person.id, actor)), say)
  },
})
