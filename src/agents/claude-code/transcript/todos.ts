import { headline } from '../../../rules/text/text.ts'
import type { Batch } from '../../transcript/batch.ts'
import type { Json } from '../../transcript/json.ts'
import { stepStatus } from '../../transcript/steps.ts'
import type { Memory } from './memory.ts'

const MAX_TASKS = 100

export function readTodos(input: Json, batch: Batch): void {
  if (!input.get('todos').exists()) return
  const todos = input.get('todos').items()
  batch.steps(
    todos.map((todo) => ({ text: todo.get('content').string(), status: stepStatus(todo.get('status').tag()) })),
  )
}

/** From the result of TaskCreate, since the call does not know the id. TaskGet's has a status as well. */
export function addTask(task: Json, batch: Batch, memory: Memory): void {
  const id = idOf(task.get('id'))
  const text = headline(task.get('subject').string())
  if (id === '' || text === '' || task.get('status').exists()) return
  const others = memory.tasks.filter((other) => other.id !== id)
  memory.tasks = [...others, { id, text, status: 'pending' as const }].slice(-MAX_TASKS)
  tellTasks(batch, memory)
}

export function updateTask(input: Json, batch: Batch, memory: Memory): void {
  const id = idOf(input.get('taskId'))
  const task = memory.tasks.find((other) => other.id === id)
  if (!task) return
  const status = input.get('status')
  if (status.is('deleted')) memory.tasks = memory.tasks.filter((other) => other !== task)
  else if (status.exists()) task.status = stepStatus(status.tag())
  task.text = headline(input.get('subject').string()) || task.text
  tellTasks(batch, memory)
}

function idOf(id: Json): string {
  return id.string() || String(id.number() ?? '')
}

function tellTasks(batch: Batch, memory: Memory): void {
  batch.steps(memory.tasks.map(({ text, status }) => ({ text, status })))
}
