import { ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { formatCount } from '../text/format.ts'

interface Props {
  title: string
  count?: number
  startsOpen?: boolean
  children: ReactNode
}

/** What it holds is only rendered once it is unfolded. */
export function Fold({ title, count, startsOpen = false, children }: Props): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen)
  return (
    <details className="fold" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <ChevronRight />
        {title} {count !== undefined && <span className="tag">{formatCount(count)}</span>}
      </summary>
      {isOpen && children}
    </details>
  )
}
