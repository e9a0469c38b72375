import {
  CalendarDays,
  ChartColumn,
  Import,
  Inbox,
  ListTodo,
  type LucideIcon,
  Megaphone,
  MessageSquare,
  Settings,
  Target,
  Ticket,
} from 'lucide-react'
import type { ReactNode } from 'react'
import { Link, useLocation } from 'wouter'
import { useLineCount, useRepos } from '../data/queries.ts'
import { openFeedback } from '../feedback/feedback-dialog.tsx'
import { openAdoption } from '../setup/adoption-dialog.tsx'
import { formatCount } from '../text/format.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { MembersOnly } from '../ui/members-only.tsx'
import { useIsNarrow } from './narrow.ts'

interface Destination {
  href: string
  icon: LucideIcon
  name: string
}

function useCurrent(href: string): 'page' | undefined {
  const [path] = useLocation()
  return (href === '/' ? path === href : path.startsWith(href)) ? 'page' : undefined
}

function Tab({ href, icon: Icon, name, count = 0 }: Destination & { count?: number }): ReactNode {
  return (
    <Link href={href} aria-current={useCurrent(href)}>
      <Icon /> {name} {count > 0 && <span className="badge">{formatCount(count)}</span>}
    </Link>
  )
}

function Tool({ href, icon: Icon, name }: Destination): ReactNode {
  return (
    <Link className="button quiet" href={href} title={name} aria-current={useCurrent(href)}>
      <Icon /> <span className="tool-name">{name}</span>
    </Link>
  )
}

/** A phone's four tabs. A wide screen always shows the tasks, and so needs no tab for them. */
export function Sections({ isNarrow }: { isNarrow: boolean }): ReactNode {
  return (
    <nav className="sections" aria-label={t.shell.sections}>
      <Tab href="/" icon={MessageSquare} name={t.shell.conversation} />
      <Tab href="/inbox" icon={Inbox} name={t.inbox.title} count={useLineCount()} />
      {isNarrow && <Tab href="/tasks/" icon={ListTodo} name={t.tasks.title} />}
      {!isNarrow && <Tab href="/goals" icon={Target} name={t.goal.title} />}
      <Tab href="/calendar" icon={CalendarDays} name={t.calendar.title} />
    </nav>
  )
}

export function Tools(): ReactNode {
  const hasQueue = useRepos().data?.some(({ shared }) => shared)
  return (
    <nav className="tools" aria-label={t.shell.tools}>
      {useIsNarrow() && <Tool href="/goals" icon={Target} name={t.goal.title} />}
      {hasQueue && <Tool href="/queue" icon={Ticket} name={t.queue.title} />}
      <Tool href="/charts" icon={ChartColumn} name={t.charts.title} />
      <MembersOnly>
        <Button tone="quiet" title={t.setup.adoptTitle} onClick={() => openAdoption({})}>
          <Import /> <span className="tool-name">{t.setup.adoptTitle}</span>
        </Button>
      </MembersOnly>
      <Button tone="quiet" title={t.feedback.title} onClick={openFeedback}>
        <Megaphone /> <span className="tool-name">{t.feedback.title}</span>
      </Button>
      <Tool href="/settings" icon={Settings} name={t.settings.title} />
    </nav>
  )
}
