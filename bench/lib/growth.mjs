import { rounded } from './figures.mjs'

export const TIMES = 10
/** A cost that is in proportion to the work comes out a little over or under, from one run to the next. */
const MOST_GROWTH = TIMES * 1.1

export const GROWTH_HEADING = ['Cost', 'At the stated size', 'At ten times', 'Growth', 'Bound']

/** A cost is `{ name, amount, unit }`, with `mostGrowth` if it should not grow with the work. */
export function growthRows(statedRows, largerRows) {
  const costsOf = (rows) => rows.flatMap(({ costs = [] }) => costs)
  return costsOf(largerRows).map(({ name, amount, unit, mostGrowth = MOST_GROWTH }) => {
    const before = costsOf(statedRows).find((cost) => cost.name === name).amount
    const amounts = [before, amount].map((figure) => `${rounded(figure)}${unit}`)
    const cells = [name, ...amounts, `${(amount / before).toFixed(1)}×`, `≤ ${mostGrowth}×`]
    return { cells, isMet: amount <= before * mostGrowth }
  })
}
