import { type ReactNode, useRef } from 'react'
import type { AskView, TaskDetailView } from '../../app/api.ts'
import { useSteadyRows } from '../steady/use-steady-rows.ts'
import { t } from '../text/words.ts'
import { AskCard } from './ask-card.tsx'

interface Props {
  task?: TaskDetailView
  /** For asks that are no task's. */
  asks?: AskView[]
  place: 'task' | 'terminal'
}

export function AskList({ task, asks = task?.asks ?? [], place }: Props): ReactNode {
  const list = useRef<HTMLUListElement>(null)
  const rows = useSteadyRows(list, asks, ({ id }) => id)
  return (
    <ul ref={list} className="asks is-boxed" aria-label={t.task.asks} data-steady>
      {rows.map(({ key, item, isGone }) => (
        <AskCard key={key} ask={item} task={task} place={place} isGone={isGone} hasHeading />
      ))}
    </ul>
  )
}
