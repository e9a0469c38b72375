export interface Clock {
  now(): number
  /** May ring early, so the callee checks the time. Returns how to cancel it. */
  ringAt(time: number, ring: () => void): () => void
  /** When the time last leapt forward, as it does when a laptop wakes; 0 if it never has. */
  wokeAt?(): number
}

/** No timer is trusted for longer than this. */
const LONGEST_TIMER_MS = 60_000
/** Timers stand still while a laptop sleeps, so only reading the time shows that it has. */
const READ_EVERY_MS = 2000
/** Far more than a busy server goes between two readings. */
const LEAP_MS = 20_000

function createSystemClock(): Clock {
  const alarms = new Set<{ time: number; fire(): void }>()
  let readAt = Date.now()
  let wokeAt = 0

  function now(): number {
    const time = Date.now()
    wokeAt = time - readAt > LEAP_MS ? time : Math.min(wokeAt, time)
    readAt = time
    return time
  }

  setInterval(() => {
    const time = now()
    for (const alarm of [...alarms]) if (alarm.time <= time) alarm.fire()
  }, READ_EVERY_MS).unref()

  return {
    now,
    wokeAt: () => wokeAt,
    ringAt(time, ring) {
      const timer = setTimeout(fire, Math.min(Math.max(time - now(), 0), LONGEST_TIMER_MS))
      const alarm = { time, fire }
      function cancel(): void {
        clearTimeout(timer)
        alarms.delete(alarm)
      }
      function fire(): void {
        cancel()
        ring()
      }
      alarms.add(alarm)
      return cancel
    },
  }
}

export const systemClock = createSystemClock()
