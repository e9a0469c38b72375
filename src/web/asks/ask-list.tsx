import { type ReactNode, useRef } from 'react'
import type { AskView, TaskDetailView } from '../../app/api.ts'
import { useSteadyRows } from '../steady/use-steady-rows.ts'
import { t } from '../text/en.ts'
import { AskCard, type AskPlace } from './ask-card.tsx'

interface Props {
  asks: AskView[]
  task: TaskDetailView | undefined
  place: AskPlace
  /** The inbox line that holds them is only keeping its place. */
  areGone?: boolean
}

export function AskList({ asks, task, place, areGone = false }: Props): ReactNode {
  const list = useRef<HTMLUListElement>(null)
  const rows = useSteadyRows(list, asks, ({ id }) => id)
  const isInInbox = place === 'inbox'
  return (
    <ul ref={list} className={`asks in-${place}`} aria-label={t.task.asks} data-steady={isInInbox ? undefined : true}>
      {rows.map(({ key, item, isGone }) => (
        <AskCard
          key={key}
          ask={item}
          task={task}
          place={place}
          isGone={isGone || areGone}
          hasHeading={!isInInbox || rows.length > 1}
        />
      ))}
    </ul>
  )
}
