import type { ReactNode } from 'react'
import { Link } from 'wouter'
import { useTitle } from '../shell/use-title.ts'
import { t } from '../text/words.ts'
import { type Reading, ReadState } from './notes.tsx'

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

export function FailedPage({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="page-failed">
      <h1>{title}</h1>
      {children}
      <Link className="link" href="/">
        {t.shell.backHome}
      </Link>
    </div>
  )
}

/** Stands in for a page whose subject is on its way, or could not be read. `title` is for the latter. */
export function UnreadPage({ title, query }: { title: string; query: Reading }): ReactNode {
  const state = <ReadState of={query} />
  return query.error ? <FailedPage title={title}>{state}</FailedPage> : <div className="page-failed">{state}</div>
}
