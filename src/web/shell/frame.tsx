import { type ReactNode, Suspense } from 'react'
import { Link, useLocation } from 'wouter'
import { FeedbackDialog } from '../feedback/feedback-dialog.tsx'
import icon from '../icon.svg'
import { AdoptionDialog } from '../setup/adoption-dialog.tsx'
import { TaskColumn } from '../tasks/task-column.tsx'
import { t } from '../text/words.ts'
import { useIsNarrow } from './narrow.ts'
import { Sections, Tools } from './navigation.tsx'
import { Stale } from './stale.tsx'
import { useAppBadge, useTitle } from './use-title.ts'

function ColumnTitle(): null {
  useTitle(t.tasks.title)
  return null
}

/** The task column beside a page. A narrow screen shows one or the other, and `/tasks/` is the column. */
export function Frame({ children }: { children: ReactNode }): ReactNode {
  const [path] = useLocation()
  const isNarrow = useIsNarrow()
  const isOnColumn = isNarrow && path === '/tasks/'
  useAppBadge()
  return (
    <div className="frame">
      <header className="top-bar">
        <a className="skip button plain" href="#page">
          {t.shell.skip}
        </a>
        <Link className="brand" href="/">
          <img src={icon} alt="" /> {t.name}
        </Link>
        {!isNarrow && <Sections isNarrow={false} />}
        <Stale />
        <Tools />
      </header>
      <TaskColumn isPage={isOnColumn} />
      {isOnColumn ? (
        <ColumnTitle />
      ) : (
        <main id="page" className="page" tabIndex={-1}>
          <Suspense fallback={<p className="loading">{t.loading}</p>}>{children}</Suspense>
        </main>
      )}
      {isNarrow && <Sections isNarrow />}
      <AdoptionDialog />
      <FeedbackDialog />
    </div>
  )
}
