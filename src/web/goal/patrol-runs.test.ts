import { expect, test } from 'vitest'
import { runsOf } from './patrol-runs.ts'

test('only patrol entries that follow one another are folded together', () => {
  const entries = [true, true, false, false, true].map((patrol, number) => ({ patrol, number }))
  expect(runsOf(entries).map((run) => run.map(({ number }) => number))).toEqual([[0, 1], [2], [3], [4]])
})
