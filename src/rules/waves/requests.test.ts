import { expect, test } from 'vitest'
import { asksToRecord, asksToWithdraw } from './requests.ts'

const JUMP = { id: 'T-2', subject: 'Add jumping', task: { id: 'task', title: 'Hero moves' } }
const OTHER = { id: 'T-21', subject: 'Draw level 2', task: null }

test.each([
  ['Leave out T-2. End the day.', true],
  ['Can you withdraw T-21 and t-2?', true],
  ['Drop the jumping ticket', true],
  ['Retire le ticket T-2', true],
  ['T-2 を取り下げて', true],
  ['Withdraw T-21', false],
  ['Withdraw T-21. T-2 is fine', false],
  ['Withdraw the ticket', false],
  ['Don’t withdraw T-2', false],
  ['Withdraw T-2 if it fails', false],
  ['What is in T-2?', false],
])('“%s” withdraws T-2: %s', (said, isAsked) => expect(asksToWithdraw(said, JUMP, [JUMP, OTHER])).toBe(isAsked))

test('the only ticket needs no name, and is not what any order to cancel means', () => {
  const asks = (said: string) => asksToWithdraw(said, JUMP, [JUMP])
  expect([asks('Withdraw the ticket'), asks('Cancel the billing task')]).toEqual([true, false])
})

test.each([
  ['Add “No crash when saving” for me', true],
  ['Record the unknown line of the changelog', true],
  ['Ajoute une ligne à docs/CHANGELOG.md', true],
  ['Add a task for the docs page', false],
  ['Why did the wave stop at the changelog?', false],
  ['Don’t record No crash when saving', false],
])('“%s” records the line: %s', (said, isAsked) =>
  expect(asksToRecord(said, 'docs/CHANGELOG.md', 'No crash when saving')).toBe(isAsked),
)
