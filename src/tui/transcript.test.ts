import { expect, test } from 'vitest'
import type { Mirror } from './server/mirror.ts'
import { openTranscript } from './transcript.ts'

function printedFor(canWrite: boolean) {
  const notices = [true, false].map((yours) => ({
    ...{ yours, heading: yours ? 'Mine?' : 'Theirs?', body: null, askId: 'ask', about: ['Task'] },
    ...{ at: '2030-01-01T00:00:00Z', subject: { kind: 'task' } },
  }))
  const mirror = { canWrite, notices, url: '', chat: { items: [], next: null } } as unknown as Mirror
  const [, ...passages] = openTranscript(mirror).passages
  const rows = passages.flatMap((passage) => passage(80))
  const printed = rows.map((row) => row.map(({ text }) => text).join('')).join('\n')
  return printed.match(/Mine|Theirs|Ctrl\+R/g)
}

test('a member sees the notices of their own work; a viewer sees all, and is told to answer none', () => {
  expect(printedFor(true)).toEqual(['Mine', 'Ctrl+R'])
  expect(printedFor(false)).toEqual(['Mine', 'Theirs'])
})
