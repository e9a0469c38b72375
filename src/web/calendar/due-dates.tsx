import type { ReactNode } from 'react'
import { Link } from 'wouter'
import type { Api } from '../../app/api.ts'
import { taskPath } from '../data/api.ts'
import { formatClock, formatDay, formatDayNumber, formatMonth, formatWeekday, isToday } from '../text/format.ts'
import { t } from '../text/words.ts'
import { LabelIcon } from '../ui/label-icon.tsx'
import { isSameDay, weeksOf } from './month.ts'

export type DueDate = Api['GET /api/calendar']['output']['items'][number]

export function hasEnded({ label }: DueDate): boolean {
  return label === 'done' || label === 'abandoned'
}

function DueOn({ day, dates }: { day: Date; dates: DueDate[] }): ReactNode {
  return (
    <ul className="due-dates">
      {dates
        .filter(({ dueAt }) => isSameDay(new Date(dueAt), day))
        .map((date) => (
          <li key={date.id}>
            <Link href={taskPath(date.taskId)} title={date.title} className={hasEnded(date) ? 'faint' : undefined}>
              <span role="img" aria-label={t.label[date.label]}>
                <LabelIcon label={date.label} />
              </span>
              <span className="due-title">{date.title}</span>{' '}
              <time dateTime={date.dueAt}>{formatClock(date.dueAt)}</time>
            </Link>
          </li>
        ))}
    </ul>
  )
}

/** Only the days on which something is due. */
export function Agenda({ dates }: { dates: DueDate[] }): ReactNode {
  const days = [...new Set(dates.map(({ dueAt }) => new Date(dueAt).toDateString()))].map((day) => new Date(day))
  return (
    <ol className="agenda">
      {days.map((day) => (
        <li key={day.getTime()}>
          <h3>
            {formatDay(day)} {isToday(day) && <span className="tag">{t.calendar.today}</span>}
          </h3>
          <DueOn day={day} dates={dates} />
        </li>
      ))}
    </ol>
  )
}

export function MonthGrid({ month, dates }: { month: Date; dates: DueDate[] }): ReactNode {
  const weeks = weeksOf(month, t.firstWeekday)
  return (
    <table className="month" aria-label={formatMonth(month)}>
      <thead>
        <tr>
          {weeks[0]?.map((day) => (
            <th key={day.getTime()} scope="col">
              {formatWeekday(day)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {weeks.map((week) => (
          <tr key={week[0]?.getTime()}>
            {week.map((day) => (
              <td
                key={day.getTime()}
                className={day.getMonth() === month.getMonth() ? undefined : 'is-outside'}
                aria-current={isToday(day) ? 'date' : undefined}
              >
                <span className="day-number">{formatDayNumber(day)}</span>
                <DueOn day={day} dates={dates} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  )
}
