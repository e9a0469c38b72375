import {
  keepPreviousData,
  QueryClient,
  type UseInfiniteQueryResult,
  type UseQueryResult,
  useInfiniteQuery,
  useQuery,
} from '@tanstack/react-query'
import type {
  Api,
  DiffView,
  InboxView,
  JournalEntryView,
  RepoView,
  TaskDetailView,
  TaskView,
  WorkspaceView,
} from '../../app/api.ts'
import { call } from './api.ts'

/** The server's events say when to read again. It is usually on this machine, so being offline does not matter. */
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Number.POSITIVE_INFINITY, retry: false, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
})

const SHELVES = {
  active: { label: 'needs_you,working,idle,queued,session_closed', limit: 1000 },
  finished: { label: 'done,abandoned', limit: 100 },
}

export type Shelf = keyof typeof SHELVES

/** How every list of the API is paged. */
export const PAGED = {
  initialPageParam: undefined as string | undefined,
  getNextPageParam: ({ next }: { next: string | null }): string | null => next,
}

export function allItems<Item>({ pages }: { pages: { items: Item[]; next: string | null }[] }): Item[] {
  return pages.flatMap(({ items }) => items)
}

export function useWorkspace(): UseQueryResult<WorkspaceView> {
  return useQuery({ queryKey: ['workspace'], queryFn: () => call('GET /api/workspace') })
}

export function useRepos(): UseQueryResult<RepoView[]> {
  return useQuery({ queryKey: ['repos'], queryFn: async () => (await call('GET /api/repos')).items })
}

export function useInbox(whose?: 'everyone', settled?: number): UseQueryResult<InboxView> {
  return useQuery({
    queryKey: ['inbox', whose, settled],
    queryFn: () => call('GET /api/inbox', { whose, settled }),
    placeholderData: keepPreviousData,
  })
}

export function useLineCount(whose?: 'everyone'): number {
  const { data } = useInbox(whose)
  return data ? data.lines.length + data.earlier.length : 0
}

export interface TaskFilter {
  search?: string
  repo?: string
  goal?: string
}

export function useTasks(shelf: Shelf, { search, repo, goal }: TaskFilter = {}): UseInfiniteQueryResult<TaskView[]> {
  const filter = { ...SHELVES[shelf], search: search || undefined, repo: repo || undefined, goal: goal || undefined }
  return useInfiniteQuery({
    queryKey: ['tasks', filter],
    queryFn: ({ pageParam }) => call('GET /api/tasks', { ...filter, after: pageParam }),
    ...PAGED,
    select: allItems<TaskView>,
    placeholderData: keepPreviousData,
  })
}

/** Reads nothing while `id` is null. */
export function useTask(id: string | null): UseQueryResult<TaskDetailView> {
  return useQuery({
    queryKey: ['task', id],
    queryFn: () => call('GET /api/tasks/{id}', { id: id ?? '' }),
    enabled: id !== null,
  })
}

export function useJournal(id: string): UseInfiniteQueryResult<JournalEntryView[]> {
  return useInfiniteQuery({
    queryKey: ['task', id, 'journal'],
    queryFn: ({ pageParam }) => call('GET /api/tasks/{id}/journal', { id, limit: 200, after: pageParam }),
    ...PAGED,
    select: allItems<JournalEntryView>,
  })
}

const DIFF_EVERY_MS = 15_000

/** A diff is too heavy to read at each event: it is read when a commit is known of, and at times while work goes on. */
export function useDiff({ id, label, certificate, prs }: TaskDetailView): UseQueryResult<DiffView> {
  return useQuery({
    queryKey: ['diff', id, label, certificate?.commit, prs.map(({ head }) => head)],
    queryFn: () => call('GET /api/tasks/{id}/diff', { id }),
    refetchInterval: label === 'working' && DIFF_EVERY_MS,
    staleTime: 0,
    gcTime: 0,
  })
}

/** No event tells of these, so they are read again each time they are shown. */
export function useAdoptable(): UseQueryResult<Api['GET /api/adoptable']['output']['items']> {
  return useQuery({
    queryKey: ['adoptable'],
    queryFn: async () => (await call('GET /api/adoptable', { limit: 1000 })).items,
    staleTime: 0,
  })
}

export function useHasTasks(): UseQueryResult<boolean> {
  return useQuery({
    queryKey: ['tasks', 'any'],
    queryFn: async () => (await call('GET /api/tasks', { limit: 1 })).items.length > 0,
  })
}
