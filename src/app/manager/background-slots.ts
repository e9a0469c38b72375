/** Lets a few pieces of work run at once, in the order of arrival. */
function slotsFor(limit: number): { take(giveUp?: AbortSignal): Promise<boolean>; free(): void } {
  const waiting = new Set<() => void>()
  let taken = 0
  return {
    async take(giveUp) {
      if (taken < limit) {
        taken += 1
        return true
      }
      if (giveUp?.aborted) return false
      return new Promise((resolve) => {
        const handOver = (): void => resolve(true)
        waiting.add(handOver)
        giveUp?.addEventListener('abort', () => waiting.delete(handOver) && resolve(false))
      })
    },
    free() {
      const [handOver] = waiting
      if (handOver && waiting.delete(handOver)) handOver()
      else taken -= 1
    },
  }
}

export type InBackgroundSlot = <Result>(work: () => Promise<Result>, hurry?: AbortSignal) => Promise<Result>

/** Work that is hurried, even while it waits, leaves the queue for slots that nothing else can fill. */
export function backgroundSlots(limit: number): InBackgroundSlot {
  const [ordinary, reserved] = [slotsFor(limit), slotsFor(limit)]
  return async (work, hurry) => {
    const slots = (await ordinary.take(hurry)) ? ordinary : reserved
    if (slots === reserved) await reserved.take()
    try {
      return await work()
    } finally {
      slots.free()
    }
  }
}
