import type { ReactNode } from 'react'
import { AskList } from '../asks/ask-list.tsx'
import { useTask } from '../data/queries.ts'
import { useTitle } from '../shell/use-title.ts'
import { t } from '../text/words.ts'
import { LabelIcon } from '../ui/label-icon.tsx'
import { MembersOnly } from '../ui/members-only.tsx'
import { Note, ReadState } from '../ui/notes.tsx'
import { UnreadPage } from '../ui/page.tsx'
import { Time } from '../ui/time.tsx'
import { Actions } from './actions.tsx'
import { Activity } from './activity.tsx'
import { Facts } from './facts.tsx'
import { MessageForm } from './message-form.tsx'
import { Work } from './work.tsx'

export function TaskPage({ id }: { id: string }): ReactNode {
  const query = useTask(id)
  const task = query.data
  useTitle(task?.title)
  if (!task) return <UnreadPage title={t.task.unread} query={query} />
  return (
    <>
      <div className="page-scroll">
        <article className="task">
          <header className="task-header">
            <h1>{task.title}</h1>
            <p className="task-state">
              <LabelIcon label={task.label} />
              <span>
                <strong className={`is-${task.label}`}>{t.label[task.label]}</strong>
                {task.label !== 'needs_you' && ` · ${task.why}`} · <Time at={task.since} />
              </span>
            </p>
            <Actions task={task} />
          </header>
          <div className="task-body">
            <ReadState of={query} />
            {task.notices.map((notice) => (
              <Note key={notice} text={notice} />
            ))}
            <AskList task={task} place="task" />
            <Work task={task} />
            <Activity task={task} />
          </div>
          <Facts task={task} />
        </article>
      </div>
      <MembersOnly>
        <MessageForm task={task} />
      </MembersOnly>
    </>
  )
}
