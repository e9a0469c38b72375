import * as Tabs from '@radix-ui/react-tabs'
import { useQuery } from '@tanstack/react-query'
import { Search } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { GoalView } from '../../app/api.ts'
import { call } from '../data/api.ts'
import { useRepos } from '../data/queries.ts'
import { t } from '../text/words.ts'
import { Select } from '../ui/select.tsx'
import { TaskGroups } from './task-groups.tsx'

const SHELVES = ['active', 'finished'] as const
const ENDED_GOALS = 30

/** Every unfinished goal, however old, and the latest of those that have ended. */
async function readGoals(): Promise<GoalView[]> {
  const [unfinished, ended] = await Promise.all([
    call('GET /api/goals', { state: 'unfinished', limit: 1000 }),
    call('GET /api/goals', { state: 'ended', limit: ENDED_GOALS }),
  ])
  return [...unfinished.items, ...ended.items]
}

function GoalFilter({ value, onChange }: { value: string; onChange: (goal: string) => void }): ReactNode {
  const { data } = useQuery({ queryKey: ['unit', 'goals'], queryFn: readGoals })
  if (!data?.length) return null
  return (
    <Select aria-label={t.tasks.goalFilter} value={value} onChange={({ target }) => onChange(target.value)}>
      <option value="">{t.tasks.allGoals}</option>
      {data.map(({ id, title }) => (
        <option key={id} value={id}>
          {title}
        </option>
      ))}
    </Select>
  )
}

export function TaskColumn({ isPage }: { isPage: boolean }): ReactNode {
  const Landmark = isPage ? 'main' : 'aside'
  const [search, setSearch] = useState('')
  const [repo, setRepo] = useState('')
  const [goal, setGoal] = useState('')
  const { data: repos = [] } = useRepos()
  return (
    <Tabs.Root asChild defaultValue="active">
      <Landmark id={isPage ? 'page' : undefined} className="column" aria-label={t.tasks.title}>
        {isPage && <h1 className="unseen">{t.tasks.title}</h1>}
        <div className="column-bar">
          <Tabs.List className="tabs" aria-label={t.tasks.title}>
            {SHELVES.map((shelf) => (
              <Tabs.Trigger key={shelf} value={shelf}>
                {t.tasks[shelf]}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          {repos.length > 1 && (
            <Select aria-label={t.tasks.repoFilter} value={repo} onChange={({ target }) => setRepo(target.value)}>
              <option value="">{t.tasks.allRepos}</option>
              {repos.map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          )}
          <GoalFilter value={goal} onChange={setGoal} />
          <label className="search">
            <Search />
            <input
              type="search"
              aria-label={t.tasks.search}
              placeholder={t.tasks.searchPlaceholder}
              value={search}
              onChange={({ target }) => setSearch(target.value)}
            />
          </label>
        </div>
        {SHELVES.map((shelf) => (
          <Tabs.Content key={shelf} value={shelf} className="column-list">
            <TaskGroups shelf={shelf} filter={{ search: search.trim(), repo, goal }} />
          </Tabs.Content>
        ))}
      </Landmark>
    </Tabs.Root>
  )
}
