import { FolderGit2, Import, Inbox, ListTodo } from 'lucide-react'
import { type ReactNode, useSyncExternalStore } from 'react'
import { Link, useLocation } from 'wouter'
import icon from '../icon.svg'
import { useLineCount } from '../inbox/inbox.tsx'
import { openSetup, SetupDialog } from '../setup/setup-dialog.tsx'
import { TaskColumn } from '../tasks/task-column.tsx'
import { t } from '../text/en.ts'
import { Button } from '../ui/button.tsx'
import { Stale } from './stale.tsx'

const narrow = matchMedia('(max-width: 760px)')

function watchWidth(onChange: () => void): () => void {
  narrow.addEventListener('change', onChange)
  return () => narrow.removeEventListener('change', onChange)
}

/** The task column beside a page. A narrow screen shows one or the other, and `/tasks/` is the column. */
export function Frame({ children }: { children: ReactNode }): ReactNode {
  const [path] = useLocation()
  const count = useLineCount()
  const isOnColumn = useSyncExternalStore(watchWidth, () => narrow.matches) && path === '/tasks/'
  return (
    <div className="frame">
      <header className="top-bar">
        <a className="skip button plain" href="#page">
          {t.shell.skip}
        </a>
        <Link className="brand" href="/">
          <img src={icon} alt="" /> {t.name}
        </Link>
        <Stale />
        <Button tone="quiet" onClick={() => openSetup({ subject: 'adoption' })}>
          <Import /> <span className="wide-only">{t.setup.adoptTitle}</span>
        </Button>
        <Button tone="quiet" onClick={() => openSetup({ subject: 'repos' })}>
          <FolderGit2 /> <span className="wide-only">{t.setup.repos}</span>
        </Button>
      </header>
      <nav className="sections" aria-label={t.shell.sections}>
        <Link href="/" aria-current={path === '/' ? 'page' : undefined}>
          <Inbox /> {t.inbox.title} {count > 0 && <span className="badge">{count}</span>}
        </Link>
        <Link className="narrow-only" href="/tasks/" aria-current={path === '/' ? undefined : 'page'}>
          <ListTodo /> {t.tasks.title}
        </Link>
      </nav>
      <TaskColumn isPage={isOnColumn} />
      {!isOnColumn && (
        <main id="page" className="page" tabIndex={-1}>
          {children}
        </main>
      )}
      <SetupDialog />
    </div>
  )
}
