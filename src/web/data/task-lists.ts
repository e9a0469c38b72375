import type { InfiniteData, Query } from '@tanstack/react-query'
import type { Api, TaskView } from '../../app/api.ts'
import { call } from './api.ts'
import { queryClient } from './queries.ts'

/** Beyond this many, reading the lists again costs about the same. */
const MOST_PATCHED = 500
/** A change that is not a task's seldom shows in a list, so one this long waits, and is read once for several. */
const LONG_LIST = 200
const LONG_LIST_WAITS_MS = 15_000

let isReadPlanned = false

type List = Api['GET /api/tasks']
type Pages = InfiniteData<List['output']>

function labelsOf({ queryKey: [kind, filter] }: Query): string[] | undefined {
  return kind === 'tasks' ? (filter as List['input'] | undefined)?.label?.split(',') : undefined
}

function isLong({ state }: Query): boolean {
  return ((state.data as Pages | undefined)?.pages[0]?.items.length ?? 0) > LONG_LIST
}

function readLater(): void {
  if (isReadPlanned) return
  isReadPlanned = true
  window.setTimeout(() => {
    isReadPlanned = false
    void queryClient.invalidateQueries({ queryKey: ['tasks'] })
  }, LONG_LIST_WAITS_MS)
}

/** False if a task may have joined or left the list, which only the server can tell. */
function patch(list: Query, ids: string[], fresh: Map<string, TaskView>): boolean {
  const [labels, data] = [labelsOf(list), list.state.data as Pages | undefined]
  if (!labels || !data || list.state.fetchStatus !== 'idle' || list.state.isInvalidated) return false
  const listed = new Set(data.pages.flatMap(({ items }) => items.map(({ id }) => id)))
  if (ids.some((id) => listed.has(id) !== labels.includes(fresh.get(id)?.label ?? ''))) return false
  const pages = data.pages.map((page) => ({ ...page, items: page.items.map((task) => fresh.get(task.id) ?? task) }))
  queryClient.setQueryData(list.queryKey, { ...data, pages })
  return true
}

/**
 * Reads only the tasks that changed, so that a busy agent does not cost a list of a thousand at each of its lines.
 * Returns the lists that are up to date with that.
 */
export async function patchTaskLists(changed: Set<string | null>): Promise<Query[]> {
  const ids = [...changed].filter((id) => id !== null)
  const canPatch = (query: Query): boolean => labelsOf(query) !== undefined && (!changed.has(null) || isLong(query))
  const lists = queryClient.getQueryCache().findAll({ type: 'active', predicate: canPatch })
  if (ids.length > MOST_PATCHED || lists.length === 0) return []
  if (changed.has(null)) readLater()
  const reply = await call('GET /api/tasks', { ids: ids.join(), limit: MOST_PATCHED }).catch(() => null)
  if (!reply) return []
  const fresh = new Map(reply.items.map((task) => [task.id, task]))
  return lists.filter((list) => patch(list, ids, fresh))
}
