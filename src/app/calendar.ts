import type { Label } from '../rules/tasks/task.ts'
import { text } from '../rules/text/text.ts'
import type { Say } from '../rules/text/words.ts'
import { listOpenAsks } from '../store/ask-queries.ts'
import { tasksWithDueDate } from '../store/task-queries.ts'
import type { App } from './app.ts'

const KEPT_AFTER_DUE_MS = 90 * 86_400_000
const MOST_TASKS = 2000

export interface DueDate {
  id: string
  kind: 'task' | 'ask'
  taskId: string
  title: string
  dueAt: number
  label: Label
}

/** Of tasks, and of open asks, soonest first. */
export async function dueDates(app: App, say: Say): Promise<DueDate[]> {
  const tasks = await tasksWithDueDate(app.store.db, app.clock.now() - KEPT_AFTER_DUE_MS, MOST_TASKS)
  const ofTasks = tasks.flatMap(({ id, title, dueAt, status }): DueDate[] =>
    dueAt === null ? [] : [{ id, kind: 'task', taskId: id, title, dueAt, label: status.label }],
  )
  const ofAsks = (await listOpenAsks(app.store.db)).flatMap(({ ask: { id, title, dueAt }, task }): DueDate[] => {
    if (dueAt === null || !task) return []
    return [
      {
        id,
        kind: 'ask',
        taskId: task.id,
        title: say(text('calendar_ask', { name: task.title, title })),
        dueAt,
        label: task.status.label,
      },
    ]
  })
  return [...ofTasks, ...ofAsks].sort((one, other) => one.dueAt - other.dueAt)
}
