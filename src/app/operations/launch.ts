import { randomInt } from 'node:crypto'
import * as z from 'zod'
import { inspectRepository, resolveBase } from '../../host/repository.ts'
import { Refusal } from '../../rules/refusal.ts'
import { createTask, folderName, plannedWorktree, titleOf } from '../../rules/tasks/create.ts'
import { headline } from '../../rules/text/text.ts'
import { loadTask } from '../../store/units.ts'
import { defaultAgentName, installedAgent } from '../agents.ts'
import { decide } from '../decide.ts'
import { worktreePath } from '../paths.ts'
import { repoNamed, repoSettings } from '../repos.ts'
import { circumstances, saveChange, type Transaction, taskIn } from '../transaction.ts'
import { autonomySchema, taskDetailView } from '../views/schemas.ts'
import { viewTaskDetail } from '../views/tasks.ts'
import { moment, operation, withinMessageLimit, words } from './operation.ts'

const ID_ALPHABET = 'bcdfghjkmnpqrstvwxz23456789'
const ID_LENGTH = 6

/** Random rather than counted, so that two workspaces on one repository never claim the same branch. */
export async function freshTaskId({ writing }: Transaction): Promise<string> {
  for (;;) {
    const id = Array.from(
      { length: ID_LENGTH },
      (_, index) => ID_ALPHABET[randomInt(index ? ID_ALPHABET.length : 19)],
    ).join('')
    if (!(await loadTask(writing.db, id))) return id
  }
}

export const launchTask = operation({
  name: 'launchTask',
  summary: 'Launch a task in its own worktree',
  access: 'write',
  status: 201,
  input: z.strictObject({
    prompt: words,
    repo: z.string(),
    title: words.optional(),
    agent: z.string().optional(),
    model: z
      .string()
      .regex(/^\w[^\s\0]*$/, 'must be a model’s name')
      .optional(),
    plan: z.boolean().default(false),
    autonomy: autonomySchema.default('default'),
    dueAt: moment.optional(),
    dependsOn: z.array(z.string()).max(100).default([]),
  }),
  output: taskDetailView,
  async handle({ app, person, actor }, input) {
    const prompt = withinMessageLimit(app, input.prompt)
    const repo = await repoNamed(app, input.repo)
    const { name: agent, adapter } = await installedAgent(app, input.agent ?? (await defaultAgentName(app)))
    const limit = adapter.maxPromptBytes ?? Infinity
    if (Buffer.byteLength(prompt) > limit) throw new Refusal('too_large', 'prompt_too_large', { agent, limit })
    const { root } = await inspectRepository(repo.path)
    const { base } = await resolveBase(root, (await repoSettings(root)).base)
    const title = input.title === undefined ? titleOf(prompt) : headline(input.title, 200)

    const id = await decide(app, async (transaction) => {
      const id = await freshTaskId(transaction)
      const folder = folderName(id, title)
      const dependencies = []
      for (const dependency of new Set(input.dependsOn)) dependencies.push(await taskIn(transaction, dependency))
      const launch = {
        ...{ id, title, prompt, agent, dependencies, repo: repo.name, traits: adapter.traits },
        ...{ owner: person.id, host: app.host, model: input.model ?? null, plan: input.plan, autonomy: input.autonomy },
        dueAt: input.dueAt === undefined ? null : Date.parse(input.dueAt),
        workplace: plannedWorktree({ path: worktreePath(app.home, folder), root, branch: `vigie/${folder}`, base }),
      }
      await saveChange(transaction, null, createTask(launch, circumstances(transaction, actor)))
      return id
    })
    return viewTaskDetail(app, id)
  },
})
