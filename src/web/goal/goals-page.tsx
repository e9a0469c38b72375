import type { UseInfiniteQueryResult } from '@tanstack/react-query'
import { Target } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import type { GoalView } from '../../app/api.ts'
import { goalPath } from '../data/api.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Empty } from '../ui/empty.tsx'
import { ReadState } from '../ui/notes.tsx'
import { Page } from '../ui/page.tsx'
import { Section } from '../ui/section.tsx'
import { Age } from '../ui/time.tsx'
import { useGoals } from './queries.ts'
import { GoalIcon, GoalState } from './state.tsx'
import '../styles/goal.css'

function Goal({ goal }: { goal: GoalView }): ReactNode {
  const { id, title, repo, counts, endedAt, createdAt } = goal
  return (
    <li>
      <GoalIcon goal={goal} />
      <div className="row-text">
        <Link href={goalPath(id)}>{title}</Link> <span className="faint">{repo}</span>
        <p className="muted">
          <GoalState goal={goal} />
        </p>
      </div>
      <span className="goal-progress faint">
        {counts.total > 0 && (
          <>
            <progress
              value={counts.done}
              max={counts.total}
              aria-label={t.goal.done({ done: counts.done, count: counts.total })}
            />
            <span aria-hidden="true">
              {counts.done}/{counts.total}
            </span>
          </>
        )}
        <Age at={endedAt ?? createdAt} />
      </span>
    </li>
  )
}

function Goals({ query }: { query: UseInfiniteQueryResult<GoalView[]> }): ReactNode {
  return (
    <div className="stack">
      <ReadState of={query} />
      <ul className="rows goals">
        {query.data?.map((goal) => (
          <Goal key={goal.id} goal={goal} />
        ))}
      </ul>
      {query.hasNextPage && <Button onClick={() => query.fetchNextPage()}>{t.showMore}</Button>}
    </div>
  )
}

export function GoalsPage(): ReactNode {
  const unfinished = useGoals('unfinished')
  const ended = useGoals('ended')
  return (
    <Page title={t.goal.title}>
      {unfinished.data?.length === 0 ? (
        <Empty icon={Target} title={t.goal.none} hint={t.goal.howTo} />
      ) : (
        <Goals query={unfinished} />
      )}
      {ended.data?.[0] && (
        <Section title={t.goal.ended}>
          <Goals query={ended} />
        </Section>
      )}
    </Page>
  )
}
