// The build puts these in place of the globals of the same names, throughout the product.
import type { Appointment } from '../world/timeline.ts'
import { world } from './current.ts'

class Timer {
  private appointment: Appointment | null = null
  private readonly ring: () => void
  private readonly delayMs: number
  private readonly repeats: boolean

  constructor(ring: () => void, delayMs: number, repeats: boolean) {
    this.ring = ring
    // As in Node.
    this.delayMs = Math.max(delayMs, 1)
    this.repeats = repeats
    this.refresh()
  }

  readonly cancel = (): void => {
    if (this.appointment) this.appointment.run = null
    world.server.onCrash.delete(this.cancel)
  }

  refresh(): void {
    this.cancel()
    if (!world.server.hasPower) return
    world.server.onCrash.add(this.cancel)
    this.appointment = world.time.after(this.delayMs, () => {
      if (this.repeats) this.refresh()
      else this.cancel()
      this.ring()
    })
  }

  unref(): this {
    return this
  }
}

export function setTimeout<Args extends unknown[]>(ring: (...args: Args) => void, delayMs = 0, ...args: Args): Timer {
  return new Timer(() => ring(...args), delayMs, false)
}

export function setInterval(ring: () => void, delayMs: number): Timer {
  return new Timer(ring, delayMs, true)
}

export function clearTimeout(timer: Timer | null | undefined): void {
  timer?.cancel()
}

/** Libraries read the time as they load, before there is a world. */
const now = (): number => world?.time.now ?? 0

export { clearTimeout as clearInterval, now as 'Date.now', now as 'performance.now' }
