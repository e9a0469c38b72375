import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { Sentence } from './notes.tsx'

/** `hint` says what to do next. */
export function Empty({ icon: Icon, title, hint }: { icon: LucideIcon; title: string; hint: string }): ReactNode {
  return (
    <div className="all-clear">
      <Icon />
      <h2>{title}</h2>
      <p>
        <Sentence text={hint} />
      </p>
    </div>
  )
}
