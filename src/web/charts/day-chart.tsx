import type { ReactNode } from 'react'
import { formatDate } from '../text/format.ts'
import { t } from '../text/words.ts'
import { Fold } from '../ui/fold.tsx'

const HEIGHT = 150
const TOP = 8
const BOTTOM = HEIGHT - 24
const BAR_SHARE = 0.66

interface Series {
  name: string
  /** One a day. */
  values: number[]
}

interface Props {
  title: string
  days: string[]
  /** Stacked, the first at the bottom. */
  series: Series[]
  format: (value: number) => string
  roundUp: (highest: number) => number
}

export function Legend({ names }: { names: string[] }): ReactNode {
  return (
    <ul className="legend">
      {names.map((name, index) => (
        <li key={name} className={`series-${index}`}>
          {name}
        </li>
      ))}
    </ul>
  )
}

function Figures({ title, days, series, format }: Props): ReactNode {
  const rows = days.map((day, index) => (
    <tr key={day}>
      <th scope="row">{formatDate(day)}</th>
      {series.map(({ name, values }) => (
        <td key={name}>{format(values[index] ?? 0)}</td>
      ))}
    </tr>
  ))
  return (
    <table className="figures" aria-label={title}>
      <thead>
        <tr>
          {[t.charts.day, ...series.map(({ name }) => name)].map((name) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{rows.toReversed()}</tbody>
    </table>
  )
}

/** Widths are percentages and heights are pixels, so the text keeps its size on any screen. */
export function DayChart(props: Props): ReactNode {
  const { title, days, series, format, roundUp } = props
  const stacked = (day: number, layers: number): number =>
    series.slice(0, layers).reduce((sum, { values }) => sum + (values[day] ?? 0), 0)
  const top = roundUp(Math.max(...days.map((_, day) => stacked(day, series.length))))
  const y = (value: number): number => BOTTOM - ((BOTTOM - TOP) * value) / top
  const across = (dayCount: number): string => `${(100 * dayCount) / days.length}%`

  return (
    <>
      <svg className="day-chart" height={HEIGHT} role="img" aria-label={t.charts.picture(title)}>
        {[0, top / 2, top].map((value) => (
          <g key={value}>
            <line x2="100%" y1={y(value)} y2={y(value)} />
            <text x={-8} y={y(value) + 4} textAnchor="end">
              {value > 0 && format(value)}
            </text>
          </g>
        ))}
        {days.map((day, index) =>
          series.map(({ name, values }, layer) => (
            <rect
              key={day + name}
              className={`series-${layer}`}
              x={across(index + (1 - BAR_SHARE) / 2)}
              width={across(BAR_SHARE)}
              y={y(stacked(index, layer + 1))}
              height={BOTTOM - y(values[index] ?? 0)}
            >
              <title>{t.charts.bar({ day: formatDate(day), name, value: format(values[index] ?? 0) })}</title>
            </rect>
          )),
        )}
        <text y={HEIGHT - 4}>{days[0] && formatDate(days[0])}</text>
        <text x="100%" y={HEIGHT - 4} textAnchor="end">
          {t.calendar.today}
        </text>
      </svg>
      <Legend names={series.map(({ name }) => name)} />
      <Fold title={t.charts.figures}>
        <Figures {...props} />
      </Fold>
    </>
  )
}
