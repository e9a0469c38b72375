import type { Task } from '../../rules/tasks/task.ts'
import type { App } from '../app.ts'
import { readTask } from '../read-task.ts'

/** Its subtasks and theirs, parents first. What lies below an abandoned one was abandoned with it. */
export async function descendantsOf(app: App, task: Task): Promise<Task[]> {
  const children = await Promise.all(task.subtasks.map(({ id }) => readTask(app, id)))
  const below = await Promise.all(children.map((child) => descendantsOf(app, child)))
  return [...children, ...below.flat()]
}

/** Itself, then its parent, up to the root. */
export async function lineageOf(app: App, task: Task): Promise<Task[]> {
  return [task, ...(task.parent ? await lineageOf(app, await readTask(app, task.parent)) : [])]
}
