import { type UseQueryResult, useQuery } from '@tanstack/react-query'
import type { Api } from '../../app/api.ts'
import { call } from '../data/api.ts'

export type ManagerView = Api['GET /api/manager']['output']

export function useManager(): UseQueryResult<ManagerView> {
  return useQuery({ queryKey: ['unit', 'manager'], queryFn: () => call('GET /api/manager') })
}
