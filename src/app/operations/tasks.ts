import * as z from 'zod'
import { Refusal } from '../../rules/refusal.ts'
import { LABELS } from '../../rules/tasks/task.ts'
import { readJournal } from '../../store/journal.ts'
import { listTasks } from '../../store/task-queries.ts'
import type { App } from '../app.ts'
import { sessionName } from '../paths.ts'
import { readTask } from '../read-task.ts'
import { listOf } from '../views/schemas.ts'
import { journalEntryView, taskDetailView, taskView } from '../views/task-schemas.ts'
import { viewJournalEntry, viewTask, viewTaskDetail } from '../views/tasks.ts'
import { launchTask } from './launch.ts'
import { operation, paging } from './operation.ts'

const labelList = z
  .string()
  .transform((list) => list.split(','))
  .pipe(z.array(z.enum(LABELS)))

const idList = z
  .string()
  .transform((list) => list.split(','))
  .pipe(z.array(z.string()).max(1000))

export async function attachCommand(app: App, id: string): Promise<string[]> {
  const task = await readTask(app, id)
  if (task.readOnly) throw new Refusal('conflict', 'adopted_read_only')
  if (task.host !== app.host) throw new Refusal('conflict', 'task_on_other_node', { name: task.host })
  const name = sessionName(task.id)
  if (!(await app.tmux.pane(name))) throw new Refusal('conflict', 'task_has_no_session')
  return app.tmux.attachCommand(name)
}

export const taskOperations = {
  'POST /api/tasks': launchTask,

  'GET /api/tasks': operation({
    name: 'listTasks',
    summary: 'List tasks, newest first',
    access: 'read',
    input: z.strictObject({
      label: labelList.optional().describe('Labels, separated by commas'),
      ids: idList.optional().describe('Only these tasks, separated by commas'),
      repo: z.string().optional(),
      goal: z.string().optional(),
      search: z.string().optional().describe('Part of a title, or an id'),
      ...paging,
    }),
    output: listOf(taskView),
    async handle({ app, say }, { label, ...filter }) {
      const { items, next } = await listTasks(app.store.db, { ...filter, labels: [...new Set(label ?? LABELS)] })
      return { items: items.map((task) => viewTask(app, task, say)), next }
    },
  }),

  'GET /api/tasks/{id}': operation({
    name: 'getTask',
    summary: 'Read a task',
    access: 'read',
    input: z.strictObject({ id: z.string() }),
    output: taskDetailView,
    handle: ({ app, say }, { id }) => viewTaskDetail(app, id, say),
  }),

  'GET /api/tasks/{id}/journal': operation({
    name: 'readJournal',
    summary: 'Read a task’s journal, newest first',
    access: 'read',
    input: z.strictObject({ id: z.string(), ...paging }),
    output: listOf(journalEntryView),
    async handle({ app, say }, { id, ...page }) {
      const task = await readTask(app, id)
      const { items, next } = await readJournal(app.store.db, [task.id, ...task.absorbed], page)
      return { items: items.map((entry) => viewJournalEntry(entry, say)), next }
    },
  }),

  'GET /api/tasks/{id}/attach': operation({
    name: 'getAttachCommand',
    summary: 'The command that attaches a terminal on this host to the task’s session',
    access: 'write',
    input: z.strictObject({ id: z.string() }),
    output: z.object({ command: z.array(z.string()) }),
    handle: async ({ app }, { id }) => ({ command: await attachCommand(app, id) }),
  }),
}
