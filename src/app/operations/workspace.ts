import { basename, isAbsolute } from 'node:path'
import * as z from 'zod'
import { version } from '../../../package.json'
import { inspectRepository } from '../../host/repository.ts'
import { Refusal } from '../../rules/refusal.ts'
import { expandTilde } from '../../settings/home.ts'
import { listRepos } from '../../store/repos.ts'
import { loadWorkspace } from '../../store/workspace.ts'
import { agentNamed, agentNames, defaultAgentName, isInstalled } from '../agents.ts'
import { decide } from '../decide.ts'
import {
  addRepository,
  removeRepository,
  renameRepository,
  renameWorkspace,
  repoName,
  workspaceName,
} from '../repo-changes.ts'
import { requireShareable, viewRepo } from '../repos.ts'
import { openSites } from '../tasks/slots.ts'
import { listOf } from '../views/schemas.ts'
import { repoView, workspaceView } from '../views/workspace-schemas.ts'
import { operation, pageFrom, paging, words } from './operation.ts'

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
    async handle({ app, person: { id, name, role, language } }) {
      const elsewhere = app.cluster ? (await openSites(app, app.store.db)).flatMap((site) => site.agents) : []
      const agents = [...new Set([...agentNames(app), ...elsewhere])].map(async (agentName) => {
        const agent = agentNamed(app, agentName)
        const { plan, autonomy, model } = agent.adapter.traits
        return {
          name: agentName,
          installed: elsewhere.includes(agentName) || (await isInstalled(agent)),
          plan,
          autonomy,
          model,
        }
      })
      const { name: workspace = null, reopenings } = await loadWorkspace(app.store.db)
      return {
        version,
        name: workspace,
        person: { id, name, role, language },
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
    async handle({ app, say }, page) {
      const { items, next } = pageFrom(await listRepos(app.store.db, app.host), page)
      return { items: await Promise.all(items.map((repo) => viewRepo(app, repo, say))), next }
    },
  }),

  'POST /api/repos': operation({
    name: 'addRepo',
    summary: 'Add a repository. Adding the same one again changes nothing',
    access: 'write',
    status: 201,
    input: z.strictObject({ path: words, name: repoName.optional() }),
    output: repoView,
    async handle({ app, actor, say }, { path, name }) {
      const { root } = await inspectRepository(absolutePath(path))
      await requireShareable(app, root, name ?? basename(root))
      return viewRepo(app, await decide(app, (transaction) => addRepository(transaction, actor, root, name)), say)
    },
  }),

  'POST /api/repos/{name}/rename': operation({
    name: 'renameRepo',
    summary: 'Rename a repository. Its tasks follow',
    access: 'write',
    input: z.strictObject({ name: z.string(), to: repoName }),
    output: repoView,
    handle: async ({ app, actor, say }, { name, to }) =>
      viewRepo(app, await decide(app, (transaction) => renameRepository(transaction, actor, name, to)), say),
  }),

  'DELETE /api/repos/{name}': operation({
    name: 'removeRepo',
    summary: 'Forget a repository. Nothing on disk is touched',
    access: 'write',
    input: z.strictObject({ name: z.string() }),
    output: repoView.pick({ name: true, path: true }),
    handle: ({ app, actor }, { name }) =>
      decide(app, (transaction) => removeRepository(transaction, actor, name)).then(({ path }) => ({ name, path })),
  }),

  'POST /api/workspace/rename': operation({
    name: 'renameWorkspace',
    summary: 'Rename the workspace',
    access: 'write',
    input: z.strictObject({ to: workspaceName }),
    output: z.object({ name: z.string() }),
    async handle({ app, actor }, { to }) {
      await decide(app, (transaction) => renameWorkspace(transaction, actor, to))
      return { name: to.trim() }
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
