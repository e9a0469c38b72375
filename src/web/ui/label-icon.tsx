import { Circle, CircleCheck, CircleDashed, CirclePause, CircleSlash } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TaskView } from '../../app/api.ts'

function Ring({ className, children }: { className: string; children: ReactNode }): ReactNode {
  return (
    <svg className={className} viewBox="0 0 24 24" fill="currentColor" aria-hidden="true">
      <circle cx="12" cy="12" r="10" fill="none" stroke="currentColor" strokeWidth="2" />
      {children}
    </svg>
  )
}

const QUIET = {
  idle: Circle,
  queued: CircleDashed,
  session_closed: CirclePause,
  done: CircleCheck,
  abandoned: CircleSlash,
}

/** Each label has its own shape, so that colour is never the only sign. */
export function LabelIcon({ label }: { label: TaskView['label'] }): ReactNode {
  const className = `label-icon is-${label}`
  if (label === 'needs_you' || label === 'working') {
    return (
      <Ring className={className}>
        {label === 'working' ? <path d="M12 6a6 6 0 0 1 0 12z" /> : <circle cx="12" cy="12" r="6" />}
      </Ring>
    )
  }
  const Icon = QUIET[label]
  return <Icon className={className} />
}
