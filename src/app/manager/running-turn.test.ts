import { expect, onTestFinished, test, vi } from 'vitest'
import { deferred } from '../../../test/support/deferred.ts'
import { verbatim } from '../../rules/text/text.ts'
import type { App } from '../app.ts'
import { beginTurn } from './running-turn.ts'
import type { Lane, ManagerTool, Turn } from './tool.ts'

const begin = (lane: Lane) =>
  beginTurn({ settings: { manager: { callsPerTurn: 2 } } } as App, { id: 'turn', lane } as Turn)
const reading = (reply: string | Promise<string>) =>
  ({ name: 'read', readOnly: true, handle: async () => reply }) as unknown as ManagerTool

test.each<[Lane, string, number]>([
  ['chat', 'abcdef', 6],
  ['chat', 'aaaaaa', 3],
  ['patrol', 'abcdef', 2],
])('a %s turn that reads %s is let make %i calls', async (lane, replies, count) => {
  const turn = begin(lane)
  await Promise.allSettled([...replies].map((reply) => turn.call(reading(reply), {})))
  expect(await turn.calls()).toHaveLength(count)
})

test('silence is counted from the end of a call, however long the server took over it', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const [turn, wave] = [begin('chat'), deferred()]
  turn.failOnSilence(1000, verbatim('Silent'))
  const called = turn.call(reading(wave.promise.then(() => 'Committed')), {})
  await vi.advanceTimersByTimeAsync(5000)
  wave.resolve()
  await called
  await vi.advanceTimersByTimeAsync(999)
  expect(turn.ended.aborted).toBe(false)
  await vi.advanceTimersByTimeAsync(1)
  expect(turn.ended.reason).toMatchObject({ result: 'failed' })
})
