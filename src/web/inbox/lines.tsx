import { type ReactNode, useRef } from 'react'
import { useSteadyRows } from '../steady/use-steady-rows.ts'
import { t } from '../text/en.ts'
import { type InboxLine, Line } from './line.tsx'

interface Props {
  lines: InboxLine[]
  /** The inbox's other list, where a line may have gone instead of being settled. */
  others: InboxLine[]
  empty: ReactNode
}

function keyOf({ subject }: InboxLine): string {
  return subject.id
}

export function Lines({ lines, others, empty }: Props): ReactNode {
  const list = useRef<HTMLDivElement>(null)
  const rows = useSteadyRows(list, lines, keyOf)
  const heldBack = lines.length - rows.filter(({ isGone }) => !isGone).length
  const fateOf = (key: string): string => (others.some((line) => keyOf(line) === key) ? t.inbox.moved : t.inbox.gone)
  return (
    <div ref={list} className="lines">
      {rows.length === 0 ? (
        empty
      ) : (
        <ul>
          {rows.map(
            ({ key, item, isGone }) =>
              item.asks[0] && (
                <Line key={key} line={item} mostUrgent={item.asks[0]} fate={isGone ? fateOf(key) : null} />
              ),
          )}
        </ul>
      )}
      {heldBack > 0 && <p className="held-back">{t.inbox.heldBack(heldBack)}</p>}
    </div>
  )
}
