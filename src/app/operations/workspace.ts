import { basename, isAbsolute } from 'node:path'
import * as z from 'zod'
import { version } from '../../../package.json'
import { inspectRepository } from '../../host/repository.ts'
import { record } from '../../rules/change.ts'
import { Refusal } from '../../rules/refusal.ts'
import { LABELS } from '../../rules/tasks/task.ts'
import { text, verbatim } from '../../rules/text/text.ts'
import { expandTilde } from '../../settings/home.ts'
import { addRepo, listRepos, removeRepo } from '../../store/records.ts'
import { listTasks } from '../../store/task-queries.ts'
import { loadWorkspace } from '../../store/units.ts'
import { agentNamed, agentNames, defaultAgentName, isInstalled } from '../agents.ts'
import { decide } from '../decide.ts'
import { repoNamed, viewRepo } from '../repos.ts'
import { applyToWorkspace } from '../transaction.ts'
import { listOf, repoView, workspaceView } from '../views/schemas.ts'
import { operation, paging, words } from './operation.ts'

const UNENDED = LABELS.filter((label) => label !== 'done' && label !== 'abandoned')

export function absolutePath(written: string): string {
  const path = expandTilde(written)
  if (!isAbsolute(path)) throw new Refusal('invalid', 'path_not_absolute', { path })
  return path
}

export const workspaceOperations = {
  'GET /api/workspace': operation({
    name: 'getWorkspace',
    summary: 'Who you are, and which agents can be launched',
    access: 'read',
    input: z.strictObject({}),
    output: workspaceView,
    async handle({ app, person: { id, name, role } }) {
      const agents = agentNames(app).map(async (agentName) => {
        const agent = agentNamed(app, agentName)
        const { plan, autonomy, model } = agent.adapter.traits
        return { name: agentName, installed: await isInstalled(agent), plan, autonomy, model }
      })
      const { reopenings } = await loadWorkspace(app.store.db)
      return {
        version,
        person: { id, name, role },
        agents: await Promise.all(agents),
        defaultAgent: await defaultAgentName(app),
        reopenings,
      }
    },
  }),

  'GET /api/repos': operation({
    name: 'listRepos',
    summary: 'List the repositories',
    access: 'read',
    input: z.strictObject(paging),
    output: listOf(repoView),
    async handle({ app }, { limit, after = 0 }) {
      const repos = await listRepos(app.store.db)
      const end = after + limit
      return {
        items: await Promise.all(repos.slice(after, end).map((repo) => viewRepo(app, repo))),
        next: end < repos.length ? String(end) : null,
      }
    },
  }),

  'POST /api/repos': operation({
    name: 'addRepo',
    summary: 'Add a repository. Adding the same one again changes nothing',
    access: 'write',
    status: 201,
    input: z.strictObject({
      path: words,
      name: words
        .max(100)
        .regex(/^[^/\p{Cc}]+$/u, 'must hold no slash')
        .optional(),
    }),
    output: repoView,
    async handle({ app, actor }, input) {
      const { root: path } = await inspectRepository(absolutePath(input.path))
      const repo = await decide(app, async (transaction) => {
        const repos = await listRepos(transaction.writing.db)
        const same = repos.find((known) => known.path === path)
        if (same && (input.name ?? same.name) === same.name) return same
        if (same) throw new Refusal('conflict', 'repo_already_added', { ...same })
        const name = input.name ?? basename(path)
        const namesake = repos.find((known) => known.name === name)
        if (namesake) throw new Refusal('conflict', 'repo_name_taken', { ...namesake })
        await addRepo(transaction.writing.db, { name, path }, app.clock.now())
        await applyToWorkspace(transaction, actor, (change) =>
          record(change, text('journal_repo_added', { name }), verbatim(path)),
        )
        return { name, path }
      })
      return viewRepo(app, repo)
    },
  }),

  'DELETE /api/repos/{name}': operation({
    name: 'removeRepo',
    summary: 'Forget a repository. Nothing on disk is touched',
    access: 'write',
    input: z.strictObject({ name: z.string() }),
    output: repoView.pick({ name: true, path: true }),
    async handle({ app, actor }, { name }) {
      const repo = await repoNamed(app, name)
      await decide(app, async (transaction) => {
        const { db } = transaction.writing
        const unended = await listTasks(db, { labels: UNENDED, repo: name, limit: 1 })
        if (unended.items.length > 0) throw new Refusal('conflict', 'repo_in_use', { name })
        await removeRepo(db, name)
        await applyToWorkspace(transaction, actor, (change) => record(change, text('journal_repo_removed', { name })))
      })
      return repo
    },
  }),

  'POST /api/stop': operation({
    name: 'stopServer',
    summary: 'Stop the server. Agents keep running',
    access: 'owner',
    input: z.strictObject({}),
    output: z.object({ pid: z.number() }),
    async handle({ app }) {
      setImmediate(() => app.events.emit('stop'))
      return { pid: process.pid }
    },
  }),
}
