import { type ReactNode, useRef } from 'react'
import type { TaskDetailView } from '../../app/api.ts'
import { useSteadyRows } from '../steady/use-steady-rows.ts'
import { t } from '../text/en.ts'
import { AskCard } from './ask-card.tsx'

export function AskList({ task, place }: { task: TaskDetailView; place: 'task' | 'terminal' }): ReactNode {
  const list = useRef<HTMLUListElement>(null)
  const rows = useSteadyRows(list, task.asks, ({ id }) => id)
  return (
    <ul ref={list} className="asks is-boxed" aria-label={t.task.asks} data-steady>
      {rows.map(({ key, item, isGone }) => (
        <AskCard key={key} ask={item} task={task} place={place} isGone={isGone} hasHeading />
      ))}
    </ul>
  )
}
