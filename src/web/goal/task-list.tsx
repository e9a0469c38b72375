import type { ReactNode } from 'react'
import { Link } from 'wouter'
import type { GoalDetailView, GoalTaskView } from '../../app/api.ts'
import { taskPath } from '../data/api.ts'
import { t } from '../text/words.ts'
import { Fold } from '../ui/fold.tsx'
import { LabelIcon } from '../ui/label-icon.tsx'
import { Section } from '../ui/section.tsx'

export function waitsFor({ dependsOn }: GoalTaskView, tasks: GoalTaskView[]): string | null {
  const titles = dependsOn.map((id) => tasks.find((task) => task.id === id)?.title ?? id)
  return titles.length > 0 ? t.goal.after(titles) : null
}

export function Integration({ task: { integration } }: { task: GoalTaskView }): ReactNode {
  return <span className={`integration is-${integration.state}`}>{t.goal.integration[integration.state]}</span>
}

function Rows({ shown, all }: { shown: GoalTaskView[]; all: GoalTaskView[] }): ReactNode {
  return (
    <ul className="rows subtasks">
      {shown.map((task) => (
        <li key={task.id}>
          <LabelIcon label={task.label} />
          <div className="row-text">
            <p className="tagged">
              <Link className="goal-task" href={taskPath(task.id)}>
                {task.title}
              </Link>{' '}
              {task.attempt > 1 && <span className="tag">{t.goal.attempt(task.attempt)}</span>}
            </p>
            <p className="faint">
              <span className={`is-${task.label}`}>{t.label[task.label]}</span> · {task.why}
            </p>
            <p className="faint">
              <Integration task={task} /> · {task.integration.why}
            </p>
            {task.dependsOn.length > 0 && <p className="faint">{waitsFor(task, all)}</p>}
            {task.stop && (
              <Fold title={t.goal.stopped}>
                <pre className="output">{task.stop.why}</pre>
              </Fold>
            )}
          </div>
        </li>
      ))}
    </ul>
  )
}

export function TaskList({ goal: { tasks, endedAt } }: { goal: GoalDetailView }): ReactNode {
  const removed = tasks.filter((task) => task.removed)
  if (tasks.length === 0 && endedAt) return null
  return (
    <Section title={t.goal.tasks}>
      {tasks.length === 0 && <p className="muted">{t.goal.noTasks}</p>}
      <Rows shown={tasks.filter((task) => !task.removed)} all={tasks} />
      {removed.length > 0 && (
        <Fold title={t.goal.removed} count={removed.length}>
          <Rows shown={removed} all={tasks} />
        </Fold>
      )}
    </Section>
  )
}
