import { expect, test } from 'vitest'
import { startOfMonth, weeksOf } from './month.ts'

test.each([
  [new Date(2027, 1, 10), 1, 4, 'Mon Feb 01 2027', 'Sun Feb 28 2027'],
  [new Date(2026, 2, 31), 1, 6, 'Mon Feb 23 2026', 'Sun Apr 05 2026'],
  [new Date(2026, 2, 31), 7, 5, 'Sun Mar 01 2026', 'Sat Apr 04 2026'],
  [new Date(2026, 11, 1), 1, 5, 'Mon Nov 30 2026', 'Sun Jan 03 2027'],
])('%s, with weeks that start on day %i, takes %i weeks', (month, firstWeekday, count, first, last) => {
  const days = weeksOf(month, firstWeekday).flatMap((week) => week.map((day) => day.toDateString()))
  expect([new Set(days).size, days[0], days.at(-1)]).toEqual([count * 7, first, last])
})

test('the month after the 31st is not skipped', () => {
  expect(startOfMonth(new Date(2027, 0, 31), 1)).toEqual(new Date(2027, 1, 1))
})
