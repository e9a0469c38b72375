import { FolderGit2, Import, Inbox, ListTodo } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link, useLocation } from 'wouter'
import icon from '../icon.svg'
import { useLineCount } from '../inbox/inbox.tsx'
import { openSetup, SetupDialog } from '../setup/setup-dialog.tsx'
import { TaskColumn } from '../tasks/task-column.tsx'
import { t } from '../text/en.ts'
import { Button } from '../ui/button.tsx'
import { Stale } from './stale.tsx'

/** The task column beside a page. A narrow screen shows one or the other, and `/tasks` is the column. */
export function Frame({ children }: { children: ReactNode }): ReactNode {
  const [path] = useLocation()
  const count = useLineCount()
  const isOnColumn = /^\/tasks\/?$/.test(path)
  return (
    <div className="frame" data-shows={isOnColumn ? 'column' : 'page'}>
      <header className="top-bar">
        <a className="skip button plain" href="#page">
          {t.shell.skip}
        </a>
        <Link className="brand" href="/">
          <img src={icon} alt="" /> {t.name}
        </Link>
        <Stale />
        <Button tone="quiet" onClick={() => openSetup('adoption')}>
          <Import /> <span className="wide-only">{t.setup.adoptTitle}</span>
        </Button>
        <Button tone="quiet" onClick={() => openSetup('repos')}>
          <FolderGit2 /> <span className="wide-only">{t.setup.repos}</span>
        </Button>
      </header>
      <nav className="sections" aria-label={t.shell.sections}>
        <Link href="/" aria-current={path === '/' ? 'page' : undefined}>
          <Inbox /> {t.inbox.title} {count > 0 && <span className="badge">{count}</span>}
        </Link>
        <Link className="narrow-only" href="/tasks" aria-current={path === '/' ? undefined : 'page'}>
          <ListTodo /> {t.tasks.title}
        </Link>
      </nav>
      <TaskColumn />
      <main id="page" className="page" tabIndex={-1}>
        {children}
      </main>
      <SetupDialog />
    </div>
  )
}
