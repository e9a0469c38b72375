import { useQuery } from '@tanstack/react-query'
import { CalendarDays, ChevronLeft, ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import { allPages } from '../../client/all-pages.ts'
import { call } from '../data/api.ts'
import { useIsNarrow } from '../shell/narrow.ts'
import { formatMonth } from '../text/format.ts'
import { t } from '../text/words.ts'
import { Button } from '../ui/button.tsx'
import { Empty } from '../ui/empty.tsx'
import { Note, ReadState } from '../ui/notes.tsx'
import { Page } from '../ui/page.tsx'
import { Section } from '../ui/section.tsx'
import { Agenda, type DueDate, hasEnded, MonthGrid } from './due-dates.tsx'
import { startOfMonth } from './month.ts'
import '../styles/calendar.css'

function Month({ dates }: { dates: DueDate[] }): ReactNode {
  const [monthsLater, setMonthsLater] = useState(0)
  const month = startOfMonth(new Date(), monthsLater)
  return (
    <div>
      <div className="month-bar">
        <h2 aria-live="polite">{formatMonth(month)}</h2>
        <Button tone="quiet" aria-label={t.calendar.previous} onClick={() => setMonthsLater(monthsLater - 1)}>
          <ChevronLeft />
        </Button>
        <Button onClick={() => setMonthsLater(0)}>{t.calendar.today}</Button>
        <Button tone="quiet" aria-label={t.calendar.next} onClick={() => setMonthsLater(monthsLater + 1)}>
          <ChevronRight />
        </Button>
      </div>
      <MonthGrid month={month} dates={dates} />
    </div>
  )
}

function Upcoming({ dates }: { dates: DueDate[] }): ReactNode {
  const upcoming = dates.filter(({ dueAt }) => Date.parse(dueAt) >= Date.now())
  if (upcoming.length === 0) return <Empty icon={CalendarDays} title={t.calendar.none} hint={t.calendar.howTo} />
  return (
    <Section title={t.calendar.upcoming}>
      <Agenda dates={upcoming} />
    </Section>
  )
}

export function CalendarPage(): ReactNode {
  const query = useQuery({
    queryKey: ['tasks', 'calendar'],
    queryFn: () => allPages((page) => call('GET /api/calendar', page)),
  })
  const isNarrow = useIsNarrow()
  const dates = query.data
  const overdue = dates?.filter((date) => !hasEnded(date) && Date.parse(date.dueAt) < Date.now()) ?? []
  const feed = (
    <Link className="button quiet" href="/settings">
      {t.calendar.subscribe}
    </Link>
  )
  return (
    <Page title={t.calendar.title} controls={feed} className="calendar">
      <ReadState of={query} />
      {dates?.length === 0 && !isNarrow && <Note text={t.calendar.howTo} />}
      {overdue.length > 0 && (
        <Section title={t.calendar.overdue}>
          <Agenda dates={overdue} />
        </Section>
      )}
      {dates && (isNarrow ? <Upcoming dates={dates} /> : <Month dates={dates} />)}
    </Page>
  )
}
