import type { App } from '../app.ts'

interface Slots {
  taken: number
  waiting: (() => void)[]
}

const slotsByApp = new WeakMap<App, Slots>()

/** Runs the work once one of the background's few slots is free, in the order of arrival. */
export async function inBackgroundSlot<Result>(app: App, work: () => Promise<Result>): Promise<Result> {
  const slots = slotsByApp.get(app) ?? { taken: 0, waiting: [] }
  slotsByApp.set(app, slots)
  if (slots.taken < app.settings.manager.backgroundTurns) slots.taken += 1
  else await new Promise<void>((resolve) => slots.waiting.push(resolve))
  try {
    return await work()
  } finally {
    const handOver = slots.waiting.shift()
    if (handOver) handOver()
    else slots.taken -= 1
  }
}
