import type { ReactNode } from 'react'
import { useTitle } from '../shell/use-title.ts'

interface Props {
  title: string
  /** Shown beside the title. */
  controls?: ReactNode
  className?: string
  children: ReactNode
}

/** A page that scrolls under its title. */
export function Page({ title, controls, className = '', children }: Props): ReactNode {
  useTitle(title)
  return (
    <div className="page-scroll">
      <div className={`page-body ${className}`}>
        <header className="page-header">
          <h1>{title}</h1>
          {controls}
        </header>
        {children}
      </div>
    </div>
  )
}
