import { type UseInfiniteQueryResult, useInfiniteQuery } from '@tanstack/react-query'
import type { ChatView } from '../../app/api.ts'
import { call } from '../data/api.ts'
import { PAGED } from '../data/queries.ts'

const ENTRIES_A_PAGE = 40

/** Its entries are oldest first. */
export type Chat = Omit<ChatView, 'next'>

function joined({ pages }: { pages: ChatView[] }): Chat {
  const { turn = null, waiting = [], retryAt = null } = pages[0] ?? {}
  return { turn, waiting, retryAt, items: pages.flatMap(({ items }) => items).reverse() }
}

export function useChat(): UseInfiniteQueryResult<Chat> {
  return useInfiniteQuery({
    queryKey: ['unit', 'chat'],
    queryFn: ({ pageParam }) => call('GET /api/chat', { limit: ENTRIES_A_PAGE, after: pageParam }),
    ...PAGED,
    select: joined,
  })
}
