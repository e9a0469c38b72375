import { type ReactNode, useState } from 'react'
import { useRoute } from 'wouter'
import type { TaskView } from '../../app/api.ts'
import { call } from '../data/api.ts'
import { type Shelf, useTasks } from '../data/queries.ts'
import { useAction } from '../data/use-action.ts'
import { t } from '../text/en.ts'
import { Button } from '../ui/button.tsx'
import { Problem, ReadState } from '../ui/notes.tsx'
import { TaskCard } from './task-card.tsx'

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

export function TaskGroups({ shelf, search, repo }: { shelf: Shelf; search: string; repo: string }): ReactNode {
  const query = useTasks(shelf, search, repo)
  const [, current] = useRoute('/tasks/:id/*?')
  const tasks = query.data ?? []
  const titles = new Map(tasks.map(({ id, title }) => [id, title]))
  const isFiltered = Boolean(search || repo)
  const closedCount = tasks.filter(({ label, adopted }) => label === 'session_closed' && !adopted).length
  const none = shelf === 'active' ? t.tasks.noneActive : t.tasks.noneFinished

  return (
    <>
      <ReadState of={query} />
      {query.data?.length === 0 && <p className="nothing">{isFiltered ? t.tasks.noMatch : none}</p>}
      {GROUPS[shelf].map(({ title, labels }) => {
        const members = tasks.filter(({ label }) => labels.includes(label))
        if (members.length === 0) return null
        return (
          <div key={title} className="group">
            {title && (
              <h2>
                {title} <span className="count">{members.length}</span>
              </h2>
            )}
            <ul aria-label={title ?? undefined}>
              {members.map((task) => (
                <TaskCard
                  key={task.id}
                  task={task}
                  parentTitle={titles.get(task.parent ?? '')}
                  isCurrent={task.id === current?.id}
                />
              ))}
            </ul>
          </div>
        )
      })}
      {closedCount > 1 && !isFiltered && <ResumeAll count={closedCount} />}
      {query.hasNextPage && (
        <Button tone="quiet" onClick={() => query.fetchNextPage()}>
          {t.showMore}
        </Button>
      )}
    </>
  )
}
