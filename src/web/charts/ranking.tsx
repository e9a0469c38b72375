import type { ReactNode } from 'react'

export interface Rank {
  key: string
  name: ReactNode
  /** The values, in words. */
  figure: string
  /** Drawn end to end. */
  values: number[]
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0)
}

/** The bars only repeat the figures beside them. */
export function Ranking({ ranks }: { ranks: Rank[] }): ReactNode {
  const highest = Math.max(1, ...ranks.map(({ values }) => sum(values)))
  const share = (values: number[]): string => `${(100 * sum(values)) / highest}%`
  return (
    <ol className="ranking">
      {ranks.map(({ key, name, figure, values }) => (
        <li key={key}>
          <span>{name}</span> <span className="faint">{figure}</span>
          <svg height="6" aria-hidden="true">
            {values.map((value, index) => (
              <rect
                key={index}
                className={`series-${index}`}
                x={share(values.slice(0, index))}
                width={share([value])}
                height="6"
              />
            ))}
          </svg>
        </li>
      ))}
    </ol>
  )
}
