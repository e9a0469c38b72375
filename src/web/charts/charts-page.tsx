import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import type { Api } from '../../app/api.ts'
import { call, goalPath } from '../data/api.ts'
import { formatCount, formatDuration, formatRoughCount } from '../text/format.ts'
import { t } from '../text/words.ts'
import { ReadState } from '../ui/notes.tsx'
import { Page } from '../ui/page.tsx'
import { Switch } from '../ui/switch.tsx'
import { DayChart, Legend } from './day-chart.tsx'
import { Ranking, sum } from './ranking.tsx'
import { roundCount, roundTime } from './scale.ts'
import '../styles/charts.css'

type Stats = Api['GET /api/stats']['output']

const READ_EVERY_MS = 60_000

interface CardProps {
  words: { title: string; none: string }
  /** Null when there is nothing to draw. */
  summary: string | null
  children: ReactNode
}

function Card({ words: { title, none }, summary, children }: CardProps): ReactNode {
  return (
    <section className="chart" aria-label={title}>
      <h2>{title}</h2>
      <p className="faint">{summary ?? none}</p>
      {summary !== null && children}
    </section>
  )
}

function Tokens({ days }: Stats): ReactNode {
  const series = [
    { name: t.tasks.title, values: days.map(({ tokens }) => tokens.tasks) },
    { name: t.actor.manager, values: days.map(({ tokens }) => tokens.manager) },
  ]
  const total = sum(series.flatMap(({ values }) => values))
  const words = t.charts.tokens
  return (
    <Card words={words} summary={total > 0 ? words.summary(formatCount(total)) : null}>
      <DayChart
        title={words.title}
        days={days.map(({ day }) => day)}
        series={series}
        format={formatRoughCount}
        roundUp={roundCount}
      />
    </Card>
  )
}

function Goals({ goals }: Stats): ReactNode {
  const ranks = goals.map(({ id, title, tokens: { tasks, manager } }) => ({
    key: id,
    name: <Link href={goalPath(id)}>{title}</Link>,
    figure: t.charts.goals.figure({ tasks: formatRoughCount(tasks), manager: formatRoughCount(manager) }),
    values: [tasks, manager],
  }))
  return (
    <Card words={t.charts.goals} summary={goals.length > 0 ? t.charts.goals.summary : null}>
      <Ranking ranks={ranks} />
      <Legend names={[t.tasks.title, t.actor.manager]} />
    </Card>
  )
}

function Waits({ days, waits: { count, medianMs, longestMs } }: Stats): ReactNode {
  const words = t.charts.waits
  const series = [{ name: words.median, values: days.map(({ waits }) => waits.medianMs) }]
  return (
    <Card
      words={words}
      summary={
        count > 0
          ? words.summary({ count, median: formatDuration(medianMs), longest: formatDuration(longestMs) })
          : null
      }
    >
      <DayChart
        title={words.title}
        days={days.map(({ day }) => day)}
        series={series}
        format={formatDuration}
        roundUp={roundTime}
      />
    </Card>
  )
}

function Turns({ days }: Stats): ReactNode {
  const words = t.charts.turns
  const idle = days.map(({ turns }) => turns.idle)
  const total = sum(days.map(({ turns }) => turns.total))
  const series = [
    { name: words.idle, values: idle },
    { name: words.others, values: days.map(({ turns }) => turns.total - turns.idle) },
  ]
  return (
    <Card words={words} summary={total > 0 ? words.summary({ idle: formatCount(sum(idle)), count: total }) : null}>
      <DayChart
        title={words.title}
        days={days.map(({ day }) => day)}
        series={series}
        format={formatCount}
        roundUp={roundCount}
      />
    </Card>
  )
}

function Reopenings({ reopenings }: Stats): ReactNode {
  const words = t.charts.reopenings
  const ranks = reopenings.map(({ rule, count }) => ({
    key: rule,
    name: words.rules[rule],
    figure: formatCount(count),
    values: [count],
  }))
  return (
    <Card words={words} summary={ranks.length > 0 ? words.summary : null}>
      <Ranking ranks={ranks} />
    </Card>
  )
}

export function ChartsPage(): ReactNode {
  const [period, setPeriod] = useState<keyof typeof t.charts.periods>('14')
  const query = useQuery({
    queryKey: ['stats', period],
    queryFn: () => call('GET /api/stats', { days: Number(period) }),
    placeholderData: keepPreviousData,
    refetchInterval: READ_EVERY_MS,
    staleTime: 0,
  })
  const stats = query.data
  const periods = <Switch label={t.charts.period} options={t.charts.periods} value={period} onChange={setPeriod} />
  return (
    <Page title={t.charts.title} controls={periods} className="charts-page">
      <ReadState of={query} />
      {stats && (
        <div className="charts">
          <Tokens {...stats} />
          <Goals {...stats} />
          <Waits {...stats} />
          <Turns {...stats} />
          <Reopenings {...stats} />
        </div>
      )}
    </Page>
  )
}
