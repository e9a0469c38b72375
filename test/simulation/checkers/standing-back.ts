import { MINUTE } from '../world/timeline.ts'
import type { MakeChecker } from './checker.ts'

const STAND_BACK_MS = 15 * MINUTE
/** Between the server's last look at the transcript and its act, nothing can tell it of a keystroke. */
const UNSEEABLE_MS = 500

/** The manager does nothing on a task within 15 minutes of a person's typing there, or while a person has control. */
export const standingBack: MakeChecker = (world, fail) => ({
  managerActed(work, what) {
    const seenBy = world.time.now - UNSEEABLE_MS
    world.trace.count('checked: act of the manager')
    const typed = work.typed.findLast(({ at }) => at < seenBy)
    if (typed && world.time.now < typed.at + STAND_BACK_MS)
      fail(work, `the manager’s ${what} went through ${world.time.now - typed.at} ms after a person typed`)
    if ((work.humanSince ?? Infinity) < seenBy) fail(work, `the manager’s ${what} went through under human control`)
  },
})
