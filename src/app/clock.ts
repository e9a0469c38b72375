export interface Clock {
  now(): number
  /** May ring early, so the callee checks the time. Returns how to cancel it. */
  ringAt(time: number, ring: () => void): () => void
}

/** Timers stand still while a laptop sleeps, so none is trusted for longer than this. */
const LONGEST_TIMER_MS = 60_000

export const systemClock: Clock = {
  now: () => Date.now(),
  ringAt(time, ring) {
    const timer = setTimeout(ring, Math.min(Math.max(time - Date.now(), 0), LONGEST_TIMER_MS))
    return () => clearTimeout(timer)
  },
}
