import type { Query } from '@tanstack/react-query'
import type { GoalDetailView, TaskDetailView } from '../../app/api.ts'
import { queryClient } from './queries.ts'
import { patchTaskLists } from './task-lists.ts'

const PAUSE_MS = 200

/** What changed and has not been read again: task ids, and null for anything else. */
let changed = new Set<string | null>()
let isAllChanged = false
let isReading = false

/** A task's page also shows its subtasks' labels. */
function shownWith(id: string): string[] {
  const subtasks = queryClient.getQueryData<TaskDetailView>(['task', id])?.subtasks ?? []
  return [id, ...subtasks.map((subtask) => subtask.id)]
}

/** A goal's page also shows its tasks. A task that joins it changes the goal itself. */
function shownWithGoal(id: unknown): (string | null)[] {
  const tasks = queryClient.getQueryData<GoalDetailView>(['goal', id])?.tasks ?? []
  return [null, ...tasks.map((task) => task.id)]
}

function readsAny(subjects: Set<string | null>): (query: Query) => boolean {
  return ({ queryKey: [kind, id] }) => {
    if (kind === 'task') return typeof id === 'string' && shownWith(id).some((shown) => subjects.has(shown))
    if (kind === 'goal') return shownWithGoal(id).some((shown) => subjects.has(shown))
    if (kind === 'repos' || kind === 'workspace' || kind === 'unit') return subjects.has(null)
    return kind === 'inbox' || kind === 'tasks' || kind === 'goals'
  }
}

/** The first change is read at once; those that follow share the next round. */
async function readChanges(): Promise<void> {
  if (isReading) return
  isReading = true
  while (isAllChanged || changed.size > 0) {
    const [subjects, isAll] = [changed, isAllChanged]
    changed = new Set()
    isAllChanged = false
    const [patched, isConcerned] = [isAll ? [] : await patchTaskLists(subjects), readsAny(subjects)]
    const filter = isAll ? {} : { predicate: (query: Query) => isConcerned(query) && !patched.includes(query) }
    // A first read that is still on its way may predate the change, and invalidating alone would keep it.
    await queryClient.cancelQueries(filter)
    await queryClient.invalidateQueries(filter)
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS))
  }
  isReading = false
}

export function refresh(taskId: string | null): void {
  changed.add(taskId)
  void readChanges()
}

export function refreshAll(): void {
  isAllChanged = true
  void readChanges()
}
