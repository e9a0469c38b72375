import { expect, onTestFinished, test } from 'vitest'
import { formatTime, speak } from './words.ts'

test('dates are in the language that is spoken', () => {
  onTestFinished(() => speak('en'))
  speak('fr')
  expect(formatTime('2020-02-15T12:00Z')).toContain('févr.')
})
