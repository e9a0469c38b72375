import { type UseQueryResult, useQuery } from '@tanstack/react-query'
import type { Api, JournalEntryView, TaskView } from '../../app/api.ts'
import { t } from '../text/words.ts'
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

interface Names {
  /** Null for the person who is reading, and for whatever is not a person. */
  ofOther: (person: string | null) => string | null
  ofActor: (by: JournalEntryView['by'], person: string | null) => string
  /** The server says "you" of whoever the task belongs to. */
  follows: (task: TaskView) => string
}

export function useNames(): Names {
  const you = useWorkspace().data?.person.id
  const people = usePeople().data

  function ofOther(person: string | null): string | null {
    if (person === null || person === (you ?? person)) return null
    return people?.find(({ id }) => id === person)?.name ?? t.actor.someone
  }

  function follows(task: TaskView): string {
    const name = task.control === 'human' && !task.adopted && ofOther(task.owner)
    return name ? t.tasks.controlledBy(name) : task.follows
  }

  return { ofOther, ofActor: (by, person) => ofOther(person) ?? t.actor[by], follows }
}
