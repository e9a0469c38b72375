import { type ReactNode, useState } from 'react'
import { useRoute } from 'wouter'
import type { TaskView } from '../../app/api.ts'
import { call } from '../data/api.ts'
import { useNames } from '../data/people.ts'
import { type Shelf, type TaskFilter, useTasks } from '../data/queries.ts'
import { useAction } from '../data/use-action.ts'
import { formatCount } from '../text/format.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { MembersOnly } from '../ui/members-only.tsx'
import { Problem, ReadState } from '../ui/notes.tsx'
import { TaskCard } from './task-card.tsx'

/** Drawing a thousand cards at once would hold up the first screen. */
const CARDS_AT_ONCE = 100

const GROUPS: Record<Shelf, { title: string | null; labels: TaskView['label'][] }[]> = {
  active: [
    { title: t.label.needs_you, labels: ['needs_you'] },
    { title: t.label.working, labels: ['working'] },
    { title: t.label.idle, labels: ['idle', 'queued', 'session_closed'] },
  ],
  finished: [{ title: null, labels: ['done', 'abandoned'] }],
}

function ResumeAll({ count }: { count: number }): ReactNode {
  const { run, isBusy, error } = useAction(null)
  const [resumed, setResumed] = useState<number | null>(null)
  return (
    <div className="card-extra">
      {t.tasks.closedSessions(count)}
      <Button isOff={isBusy} onClick={() => run(async () => setResumed((await call('POST /api/resume')).items.length))}>
        {t.tasks.resumeAll}
      </Button>
      {resumed !== null && <p role="status">{t.tasks.resumed(resumed)}</p>}
      <Problem error={error} />
    </div>
  )
}

interface GroupProps {
  title: string | null
  members: TaskView[]
  /** Of every task in the column, by id. */
  titles: Map<string, string>
}

function Group({ title, members, titles }: GroupProps): ReactNode {
  const [, current] = useRoute('/tasks/:id/*?')
  const names = useNames()
  const [limit, setLimit] = useState(CARDS_AT_ONCE)
  if (members.length === 0) return null
  // Finished tasks already come a page at a time.
  const shown = title ? members.slice(0, limit) : members
  return (
    <div className="group">
      {title && (
        <h2>
          {title} <span className="count">{formatCount(members.length)}</span>
        </h2>
      )}
      <ul aria-label={title ?? undefined}>
        {shown.map((task) => (
          <TaskCard
            key={task.id}
            task={task}
            parentTitle={titles.get(task.parent ?? '')}
            follows={names.follows(task)}
            isCurrent={task.id === current?.id}
          />
        ))}
      </ul>
      {shown.length < members.length && (
        <Button tone="quiet" onClick={() => setLimit(limit * 2)}>
          {t.showMore}
        </Button>
      )}
    </div>
  )
}

export function TaskGroups({ shelf, filter }: { shelf: Shelf; filter: TaskFilter }): ReactNode {
  const query = useTasks(shelf, filter)
  const tasks = query.data ?? []
  const titles = new Map(tasks.map(({ id, title }) => [id, title]))
  const isFiltered = Object.values(filter).some(Boolean)
  const closedCount = tasks.filter(({ label, adopted }) => label === 'session_closed' && !adopted).length
  const none = shelf === 'active' ? t.tasks.noneActive : t.tasks.noneFinished

  return (
    <>
      <ReadState of={query} />
      {query.data?.length === 0 && <p className="nothing">{isFiltered ? t.tasks.noMatch : none}</p>}
      {GROUPS[shelf].map(({ title, labels }) => (
        <Group
          key={title}
          title={title}
          members={tasks.filter(({ label }) => labels.includes(label))}
          titles={titles}
        />
      ))}
      {closedCount > 1 && !isFiltered && (
        <MembersOnly>
          <ResumeAll count={closedCount} />
        </MembersOnly>
      )}
      {query.hasNextPage && (
        <Button tone="quiet" onClick={() => query.fetchNextPage()}>
          {t.showMore}
        </Button>
      )}
    </>
  )
}
