import { CornerDownRight } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { Link } from 'wouter'
import type { TaskView } from '../../app/api.ts'
import { call, taskPath } from '../data/api.ts'
import { useTask } from '../data/queries.ts'
import { useAction } from '../data/use-action.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { confirmFirst } from '../ui/confirm.tsx'
import { LabelIcon } from '../ui/label-icon.tsx'
import { MembersOnly } from '../ui/members-only.tsx'
import { Problem } from '../ui/notes.tsx'
import { Age } from '../ui/time.tsx'

function StillRunning({ id }: { id: string }): ReactNode {
  const { run, isBusy, error } = useAction(id)
  async function stop(): Promise<void> {
    if (await confirmFirst(t.act.confirmStop, t.act.stop)) await run(() => call('POST /api/tasks/{id}/stop', { id }))
  }
  return (
    <div className="card-extra">
      {t.tasks.stillRuns}
      <MembersOnly>
        <Button isOff={isBusy} onClick={stop}>
          {t.act.stop}
        </Button>
      </MembersOnly>
      <Problem error={error} />
    </div>
  )
}

/** The parent is only read when the column does not hold it. */
function Parent({ id, title }: { id: string; title: string | undefined }): ReactNode {
  const { data: parent } = useTask(title === undefined ? id : null)
  return <span className="card-parent"> · {t.tasks.subtaskOf(title ?? parent?.title ?? id)}</span>
}

interface Props {
  task: TaskView
  parentTitle: string | undefined
  follows: string
  isCurrent: boolean
}

export const TaskCard = memo(function TaskCard({ task, parentTitle, follows, isCurrent }: Props): ReactNode {
  const { id, title, label, why, progress } = task
  const isFollowed = label === 'working' || label === 'idle'
  return (
    <li className="card">
      <Link href={taskPath(id)} aria-current={isCurrent ? 'page' : undefined}>
        <span role="img" aria-label={t.label[label]} title={t.label[label]}>
          <LabelIcon label={label} />
        </span>
        <span className="card-title">
          {task.parent && <CornerDownRight />}
          {title}
          {task.parent && <Parent id={task.parent} title={parentTitle} />}
        </span>{' '}
        <Age at={task.since} />{' '}
        <span className="card-why">
          {progress && isFollowed && (
            <span className="card-progress" title={t.tasks.progress({ done: progress.done, count: progress.total })}>
              {progress.done}/{progress.total}{' '}
            </span>
          )}
          {why}
          {isFollowed && <span className="faint"> · {follows}</span>}
        </span>
      </Link>
      {label === 'abandoned' && task.can.includes('stop') && <StillRunning id={id} />}
    </li>
  )
})
