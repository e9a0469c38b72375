import { type UseInfiniteQueryResult, type UseQueryResult, useInfiniteQuery, useQuery } from '@tanstack/react-query'
import type { GoalDetailView, GoalView, WorkLogEntryView } from '../../app/api.ts'
import { call } from '../data/api.ts'
import { allItems, PAGED } from '../data/queries.ts'

export function useGoals(state: 'unfinished' | 'ended'): UseInfiniteQueryResult<GoalView[]> {
  return useInfiniteQuery({
    queryKey: [state === 'ended' ? 'unit' : 'goals', 'goals', state],
    queryFn: ({ pageParam }) => call('GET /api/goals', { state, limit: 50, after: pageParam }),
    ...PAGED,
    select: allItems<GoalView>,
  })
}

export function useGoal(id: string): UseQueryResult<GoalDetailView> {
  return useQuery({ queryKey: ['goal', id], queryFn: () => call('GET /api/goals/{id}', { id }) })
}

export function useWorkLog(id: string): UseInfiniteQueryResult<WorkLogEntryView[]> {
  return useInfiniteQuery({
    queryKey: ['unit', 'work-log', id],
    queryFn: ({ pageParam }) => call('GET /api/goals/{id}/log', { id, limit: 100, after: pageParam }),
    ...PAGED,
    select: allItems<WorkLogEntryView>,
  })
}
