import type { ReactNode } from 'react'
import { AskList } from '../asks/ask-list.tsx'
import { useTitle } from '../shell/use-title.ts'
import { PrRow } from '../task/prs.tsx'
import { t } from '../text/words.ts'
import { MembersOnly } from '../ui/members-only.tsx'
import { Note, ReadState } from '../ui/notes.tsx'
import { UnreadPage } from '../ui/page.tsx'
import { Section } from '../ui/section.tsx'
import { Changes } from './changes.tsx'
import { Controls } from './controls.tsx'
import { GoalFacts } from './facts.tsx'
import { useGoal } from './queries.ts'
import { GoalIcon, GoalState } from './state.tsx'
import { TaskGraph } from './task-graph.tsx'
import { TaskList } from './task-list.tsx'
import { Terms } from './terms.tsx'
import { WorkLog } from './work-log.tsx'
import '../styles/goal.css'

export function GoalPage({ id }: { id: string }): ReactNode {
  const query = useGoal(id)
  const goal = query.data
  useTitle(goal?.title)
  if (!goal) return <UnreadPage title={t.goal.unread} query={query} />
  const tasks = goal.tasks.filter(({ removed }) => !removed)
  return (
    <div className="page-scroll">
      <article className="task goal">
        <header className="task-header">
          <h1>{goal.title}</h1>
          <p className="task-state">
            <GoalIcon goal={goal} />
            <GoalState goal={goal} />
          </p>
          <MembersOnly>
            <Controls goal={goal} />
          </MembersOnly>
        </header>
        <div className="task-body goal-top">
          <ReadState of={query} />
          {goal.notices.map((notice) => (
            <Note key={notice} text={notice} />
          ))}
          <AskList asks={goal.asks} place="task" />
          {tasks.length > 0 && <TaskGraph tasks={tasks} />}
        </div>
        <div className="task-body">
          <Terms goal={goal} />
          {goal.pr && (
            <Section title={t.goal.pr}>
              <ul className="rows">
                <PrRow pr={goal.pr} />
              </ul>
            </Section>
          )}
          <Changes goal={goal} />
          <TaskList goal={goal} />
          <WorkLog goal={goal} />
        </div>
        <GoalFacts goal={goal} />
      </article>
    </div>
  )
}
