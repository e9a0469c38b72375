import { setImmediate } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { deferred } from '../../../test/support/deferred.ts'
import { backgroundSlots } from './background-slots.ts'

test('hurried work passes the queue, even from inside it, and is itself bounded', async () => {
  const inSlot = backgroundSlots(1)
  const started: string[] = []
  function begin(name: string) {
    const [ending, hurry] = [deferred(), new AbortController()]
    void inSlot(async () => started.push(name) && ending.promise, hurry.signal)
    return { end: ending.resolve, hurry: () => hurry.abort() }
  }
  const startedAfter = async (happen: () => void) => {
    happen()
    await setImmediate()
    return started.splice(0)
  }
  const [goal, patrol, typed, alsoTyped] = ['goal', 'patrol', 'typed', 'also typed', 'last'].map(begin)

  expect(await startedAfter(goal.hurry)).toEqual(['goal'])
  expect(await startedAfter(typed.hurry)).toEqual(['typed'])
  expect(await startedAfter(alsoTyped.hurry)).toEqual([])
  expect(await startedAfter(typed.end)).toEqual(['also typed'])
  expect(await startedAfter(goal.end)).toEqual(['patrol'])
  expect(await startedAfter(patrol.end)).toEqual(['last'])
})
