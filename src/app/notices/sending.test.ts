import { expect, onTestFinished, test } from 'vitest'
import { scratchFolder } from '../../../test/support/scratch.ts'
import { receiptOfFailure } from '../../notify/channel.ts'
import { text } from '../../rules/text/text.ts'
import { saveDispatch } from '../../store/dispatches.ts'
import { openSqlite } from '../../store/sqlite.ts'
import { openStore } from '../../store/store.ts'
import type { App } from '../app.ts'
import { sendDispatches } from './sending.ts'

test('an address is tried in its own time, however many notices wait before it for another', async () => {
  const store = await openStore(await openSqlite(scratchFolder()))
  onTestFinished(() => store.close())
  const subject = { kind: 'task', id: 'task', name: 'Task', owner: null }
  const notice = {
    kind: 'custom',
    number: 1,
    at: 0,
    heading: text('notice_test'),
    body: null,
    askId: null,
    subject,
  } as const
  const waiting = {
    channel: 'email',
    notice,
    person: null,
    status: 'waiting',
    statusAt: 0,
    tries: 1,
    problem: null,
  } as const
  await store.write(async (writing) => {
    for (let number = 1; number <= 120; number++)
      await saveDispatch(writing, { ...waiting, number, to: 'full@example.com', retryAt: 600_000 })
    await saveDispatch(writing, { ...waiting, number: 121, to: 'other@example.com', retryAt: 1000 })
  })
  const app = { store, clock: { now: () => 0 }, closing: new AbortController().signal } as App
  expect(await sendDispatches(app, 'email')).toEqual({ againInMs: 1000 })
})

test.each([
  ['0', null],
  ['soon', null],
  ['30', 30_000],
  ['99999999999', 3_600_000],
])('Retry-After: %s gives a wait of %s', (header, afterMs) => {
  expect(receiptOfFailure(429, header, 'Busy')).toEqual({ result: 'again', problem: 'Busy', afterMs })
})
