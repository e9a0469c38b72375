import { type ReactNode, useRef, useState } from 'react'
import { useSteadyRows } from '../steady/use-steady-rows.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { type InboxLine, Line } from './line.tsx'

const LINES_AT_ONCE = 40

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
  const [limit, setLimit] = useState(LINES_AT_ONCE)
  const heldBack = lines.length - rows.filter(({ isGone }) => !isGone).length
  const fateOf = (key: string): string => (others.some((line) => keyOf(line) === key) ? t.inbox.moved : t.inbox.gone)
  return (
    <div ref={list} className="lines">
      {rows.length === 0 ? (
        empty
      ) : (
        <ul>
          {rows
            .slice(0, limit)
            .map(
              ({ key, item, isGone }) =>
                item.asks[0] && (
                  <Line key={key} line={item} mostUrgent={item.asks[0]} fate={isGone ? fateOf(key) : null} />
                ),
            )}
        </ul>
      )}
      {rows.length > limit && (
        <Button tone="quiet" onClick={() => setLimit(limit * 2)}>
          {t.showMore}
        </Button>
      )}
      {heldBack > 0 && <p className="held-back">{t.inbox.heldBack(heldBack)}</p>}
    </div>
  )
}
