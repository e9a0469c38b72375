import { expect, test } from 'vitest'
import { roundCount, roundTime } from './scale.ts'

test('an axis ends on a round number that holds the highest bar', () => {
  expect([0, 1, 3, 10, 11, 81, 1_200_000].map(roundCount)).toEqual([2, 2, 4, 10, 20, 100, 2_000_000])
  expect([0, 0.7, 45, 800, 4000].map((minutes) => roundTime(minutes * 60_000) / 1000)).toEqual([
    2, 120, 3600, 172_800, 345_600,
  ])
})
