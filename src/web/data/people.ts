import { type UseQueryResult, useQuery } from '@tanstack/react-query'
import type { Api } from '../../app/api.ts'
import { call } from './api.ts'
import { useWorkspace } from './queries.ts'

export type Person = Api['GET /api/people']['output']['items'][number]

export function usePeople(): UseQueryResult<Person[]> {
  return useQuery({
    queryKey: ['unit', 'people'],
    queryFn: async () => (await call('GET /api/people', { limit: 1000 })).items,
  })
}

/** False until the role is known, so that a viewer never sees a control come and go. */
export function useCanWrite(): boolean {
  return (useWorkspace().data?.person.role ?? 'viewer') !== 'viewer'
}
