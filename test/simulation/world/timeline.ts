export const SECOND = 1000
export const MINUTE = 60 * SECOND
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR

const STEPS_BETWEEN_BREATHS = 2000

export interface Appointment {
  at: number
  /** Null once it is cancelled. */
  run: (() => void) | null
}

/** Simulated time. It moves only when every promise has gone as far as it can, so a seed fixes every interleaving. */
export class Timeline {
  now = Date.UTC(2030, 0, 7, 9)
  /** Latest first. Of two at the same time, the one made first runs first. */
  private readonly ahead: Appointment[] = []

  after(delayMs: number, run: () => void): Appointment {
    const appointment = { at: this.now + Math.max(Math.ceil(delayMs), 0), run }
    const later = this.ahead.findLastIndex(({ at }) => at > appointment.at)
    this.ahead.splice(later + 1, 0, appointment)
    return appointment
  }

  sleep(delayMs: number): Promise<void> {
    return new Promise((resolve) => this.after(delayMs, resolve))
  }

  runUntil(isOver: () => boolean): Promise<void> {
    return new Promise((resolve, reject) => {
      let steps = 0
      // A tick queued by a microtask runs once no microtask is left. Node reports rejections only between immediates.
      const whenSettled = (): void =>
        void (++steps % STEPS_BETWEEN_BREATHS ? process.nextTick(step) : setImmediate(step))
      const step = (): void => {
        const next = isOver() ? undefined : this.ahead.pop()
        if (!next) return resolve()
        this.now = next.at
        try {
          next.run?.()
          settled.then(whenSettled)
        } catch (error) {
          reject(error)
        }
      }
      const settled = Promise.resolve()
      settled.then(whenSettled)
    })
  }
}
