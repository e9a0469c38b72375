import * as z from 'zod'
import { amendmentWords, standingAmendments } from '../../rules/amendments/amendments.ts'
import { record } from '../../rules/change.ts'
import { Refusal } from '../../rules/refusal.ts'
import { canRun, requireStartableElsewhere, startedElsewhere } from '../../rules/tasks/placement.ts'
import { type TextCode, text } from '../../rules/text/text.ts'
import { inWords } from '../../rules/text/words.ts'
import type { Db } from '../../store/db.ts'
import { listNodes, markNode, type Node, removeNode, unendedTaskIdsOn } from '../../store/nodes.ts'
import { listClones } from '../../store/repos.ts'
import { countWorking } from '../../store/task-queries.ts'
import type { App } from '../app.ts'
import { decide } from '../decide.ts'
import { planLaunch } from '../launching.ts'
import { factsOf } from '../nodes/presence.ts'
import { readTask } from '../read-task.ts'
import { fillSlots, openSites } from '../tasks/slots.ts'
import { applyToTask, applyToWorkspace, taskIn } from '../transaction.ts'
import { iso, isoOrNull } from '../views/format.ts'
import { listOf, time } from '../views/schemas.ts'
import { taskDetailView } from '../views/task-schemas.ts'
import { viewTaskDetail } from '../views/tasks.ts'
import { operation, type PersonCall, pageFrom, paging } from './operation.ts'

const ofNode = z.strictObject({ name: z.string() })

const nodeView = z.object({
  name: z.string(),
  url: z.string(),
  version: z.string(),
  status: z.enum(['open', 'draining', 'silent']),
  seenAt: time,
  maxRunning: z.number(),
  working: z.number().describe('Tasks that hold a slot'),
  unended: z.number().describe('Tasks that are neither done nor abandoned. A drained node with none can be stopped'),
  agents: z.array(z.string()),
  repos: z.array(z.string()),
})

export async function viewNodes(app: App): Promise<z.infer<typeof nodeView>[]> {
  const { db } = app.store
  const alone = async (): Promise<Node> => ({
    ...(await factsOf(app)),
    name: app.host,
    seenAt: app.clock.now(),
    silent: false,
    draining: false,
  })
  const clones = await listClones(db)
  const views = (app.cluster ? await listNodes(db) : [await alone()]).map(
    async ({ home: _, silent, draining, seenAt, ...node }) => ({
      ...node,
      status: silent ? ('silent' as const) : draining ? ('draining' as const) : ('open' as const),
      seenAt: iso(seenAt),
      working: await countWorking(db, node.name),
      unended: (await unendedTaskIdsOn(db, node.name)).length,
      repos: clones.filter(({ host }) => host === node.name).map(({ name }) => name),
    }),
  )
  return Promise.all(views)
}

async function changeNode(
  { app, actor }: PersonCall,
  name: string,
  entry: TextCode,
  edit: (db: Db, node: Node) => Promise<void>,
): Promise<{ items: z.infer<typeof nodeView>[]; next: null }> {
  if (!app.cluster) throw new Refusal('conflict', 'node_alone')
  await decide(app, async (transaction) => {
    const node = (await listNodes(transaction.writing.db)).find((known) => known.name === name)
    if (!node) throw new Refusal('missing', 'node_not_found', { name })
    await edit(transaction.writing.db, node)
    await applyToWorkspace(transaction, actor, (change) => record(change, text(entry, { name })))
    await fillSlots(transaction)
  })
  return { items: await viewNodes(app), next: null }
}

export const nodeOperations = {
  'GET /api/nodes': operation({
    name: 'listNodes',
    summary: 'List the machines of the workspace',
    access: 'read',
    input: z.strictObject(paging),
    output: listOf(nodeView),
    handle: async ({ app }, page) => pageFrom(await viewNodes(app), page),
  }),

  'POST /api/nodes/{name}/drain': operation({
    name: 'drainNode',
    summary: 'Place no more tasks on a node, or place them there again. Those that run go on',
    access: 'owner',
    input: ofNode.extend({ draining: z.boolean().default(true) }),
    output: listOf(nodeView),
    handle: (call, { name, draining }) =>
      changeNode(call, name, draining ? 'journal_node_drained' : 'journal_node_opened', (db) =>
        markNode(db, name, 'draining', draining),
      ),
  }),

  'DELETE /api/nodes/{name}': operation({
    name: 'removeNode',
    summary: 'Forget a node that has stopped, and its clones',
    access: 'owner',
    input: ofNode,
    output: listOf(nodeView),
    handle: (call, { name }) =>
      changeNode(call, name, 'journal_node_removed', async (db, { silent }) => {
        if (!silent || (await unendedTaskIdsOn(db, name)).length > 0)
          throw new Refusal('conflict', 'node_in_use', { name })
        await removeNode(db, name)
      }),
  }),

  'POST /api/tasks/{id}/start-elsewhere': operation({
    name: 'startTaskElsewhere',
    summary: 'Abandon a task whose host is unreachable, and launch its prompt and amendments anew on another node',
    access: 'write',
    status: 201,
    input: z.strictObject({ id: z.string() }),
    output: taskDetailView,
    async handle({ app, actor, say }, { id }) {
      const task = await readTask(app, id)
      requireStartableElsewhere(task)
      if (!(await openSites(app, app.store.db)).some((site) => canRun(site, task)))
        throw new Refusal('conflict', 'task_no_other_node')
      const { title, agent, plan, autonomy } = task
      const prompt = [
        task.prompt,
        ...standingAmendments(task)
          .map(amendmentWords)
          .map((words) => inWords(words)),
      ].join('\n\n')
      const same = {
        repo: task.repo ?? undefined,
        model: task.model ?? undefined,
        dueAt: isoOrNull(task.dueAt) ?? undefined,
      }
      const request = {
        ...same,
        prompt,
        title,
        agent,
        plan,
        autonomy,
        mayMergeAndDeploy: false,
        dependsOn: [],
        goal: task.goal?.id,
      }
      const create = await planLaunch(app, request, task.owner, actor)
      const created = await decide(app, async (transaction) => {
        const successor = await create(transaction)
        await applyToTask(transaction, await taskIn(transaction, id), actor, (change) =>
          startedElsewhere(change, successor),
        )
        return successor
      })
      return viewTaskDetail(app, created, say)
    },
  }),
}
