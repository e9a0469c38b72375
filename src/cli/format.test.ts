import { expect, test } from 'vitest'
import type { AskView } from '../app/api.ts'
import { askLines } from './format.ts'

function inInbox(ask: Partial<AskView>) {
  return askLines({ id: 'task-a1', taskId: 'task', title: 'Title', buttons: [], ...ask } as AskView, false).join('\n')
}

test.each(['permission', 'deploy'] as const)(
  'the inbox shows the whole command of a %s, hidden characters too',
  (kind) => {
    expect(inInbox({ kind, text: 'true\nship\u200b it' })).toContain('    true\n    ship\\u{200b} it')
  },
)

test('the inbox says where a plan can be read', () => {
  expect(inInbox({ kind: 'plan', text: 'Step one' })).toContain('vigie show task')
})
