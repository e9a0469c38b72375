import { Refusal } from '../rules/refusal.ts'
import type { Task } from '../rules/tasks/task.ts'
import { loadTask } from '../store/tasks.ts'
import type { App } from './app.ts'

export async function readTask(app: App, id: string): Promise<Task> {
  const task = app.followed.get(id) ?? (await loadTask(app.store.db, id))
  if (!task) throw new Refusal('missing', 'task_not_found', { id })
  return task
}
