import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import type { Effect } from './effects.ts'
import { createJobQueue, type EffectOutcome } from './job-queue.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

const launch = (revision = 1, subject = 'task'): Effect => ({ subject, kind: 'launch', host: 'here', revision })

/** Each run lasts until the test ends it. */
function heldQueue() {
  const runs: { effect: Effect; resolve(outcome: EffectOutcome): void; reject(error: Error): void }[] = []
  const completed: Effect[] = []
  const errors: unknown[] = []
  const jobs = createJobQueue('here', {
    run: (effect) => new Promise((resolve, reject) => runs.push({ effect, resolve, reject })),
    complete: async (effect) => void completed.push(effect),
    onError: (_, error) => errors.push(error),
  })
  async function end(index: number, outcome?: EffectOutcome | Error) {
    if (outcome instanceof Error) runs[index].reject(outcome)
    else runs[index].resolve(outcome)
    await vi.advanceTimersByTimeAsync(0)
  }
  return { jobs, runs, completed, errors, end }
}

test('effects of one task and kind take turns, and those asked for meanwhile make one more run', async () => {
  const { jobs, runs, completed, end } = heldQueue()
  for (const revision of [1, 3, 2]) jobs.offer(launch(revision))
  expect(runs).toHaveLength(1)
  await end(0)
  expect(jobs.isPending('task', 'launch')).toBe(true)
  await end(1)
  expect([completed, jobs.isPending('task', 'launch')]).toEqual([[launch(1), launch(3)], false])
})

test('another task or another kind does not wait', () => {
  const { jobs, runs } = heldQueue()
  for (const effect of [launch(), launch(2, 'other'), { ...launch(3), kind: 'deliver' as const }]) jobs.offer(effect)
  expect(runs).toHaveLength(3)
})

test('one that fails is tried again, more and more slowly, until it works', async () => {
  const { jobs, runs, completed, errors, end } = heldQueue()
  jobs.offer(launch())
  const pauses = []
  for (let index = 0; index < 9; index++) {
    await end(index, new Error('No'))
    const failedAt = Date.now()
    await vi.advanceTimersToNextTimerAsync()
    pauses.push(Date.now() - failedAt)
  }
  expect([pauses[0], pauses[1], pauses.at(-1), errors.length, completed]).toEqual([500, 1000, 60_000, 9, []])
  await end(runs.length - 1)
  expect(completed).toEqual([launch()])
})

test('one that has to wait runs again when it said, or at once if asked for again', async () => {
  const { jobs, runs, completed, end } = heldQueue()
  jobs.offer(launch())
  await end(0, { againInMs: 700 })
  await vi.advanceTimersByTimeAsync(700)
  await end(1, { againInMs: 700 })
  jobs.offer(launch(2))
  expect([runs.length, completed]).toEqual([3, []])
  await end(2)
  await vi.advanceTimersByTimeAsync(10_000)
  expect([runs.length, completed]).toEqual([3, [launch(2)]])
})

test('whoever waits for an effect is told when it has run to its end', async () => {
  const { jobs, end } = heldQueue()
  await jobs.finished('task', 'launch')
  jobs.offer(launch())
  const told = vi.fn()
  void jobs.finished('task', 'launch').then(told)
  await end(0, { againInMs: 0 })
  expect(told).not.toHaveBeenCalled()
  await end(1)
  expect(told).toHaveBeenCalled()
})

test('closing waits for what runs, starts nothing more, and leaves it for the next start', async () => {
  const { jobs, runs, completed, end } = heldQueue()
  jobs.offer(launch())
  const closed = vi.fn()
  void jobs.close().then(closed)
  jobs.offer(launch(2, 'other'))
  await vi.advanceTimersByTimeAsync(0)
  expect(closed).not.toHaveBeenCalled()
  await end(0)
  expect([closed.mock.calls.length, runs.length, completed]).toEqual([1, 1, []])
})

test('closing releases whoever waits for an effect that will not run again', async () => {
  const { jobs, end } = heldQueue()
  const told = vi.fn()
  for (const effect of [launch(), launch(2, 'other'), launch(3, 'other')]) jobs.offer(effect)
  for (const subject of ['task', 'other']) void jobs.finished(subject, 'launch').then(told)
  await end(0, new Error('No'))
  void jobs.close()
  await end(1)
  expect(told).toHaveBeenCalledTimes(2)
})
