import { isOpen } from '../asks/ask.ts'
import { announceAsk, takeBackNotice } from '../asks/lifecycle.ts'
import { noticeHeldUntil } from '../goals/recovery.ts'
import type { TaskChange } from '../tasks/task.ts'
import { dueEvents } from './events.ts'

/**
 * An ask is in the inbox at once. Its notice waits a while for the manager, who may find that a question is a twin, or
 * mend the failure of a goal's task.
 */
export function followHeldNotices(change: TaskChange): void {
  const { unit: task, now, policy } = change
  const due = dueEvents(task, now, policy)
  for (const ask of task.asks.filter((one) => isOpen(one) && !one.joinedTo)) {
    const heldUntil = noticeHeldUntil(task, ask)
    const isWithManager =
      heldUntil !== null || due.some(({ type, ref, late }) => type === 'ask' && ref === ask.id && !late)
    if (ask.announceAt === undefined) {
      if (isWithManager && ask.createdAt === now && takeBackNotice(change, ask))
        ask.announceAt = heldUntil ?? now + policy.joinWithinMs
    } else if (!isWithManager || ask.announceAt <= now) {
      delete ask.announceAt
      announceAsk(change, ask)
    }
  }
}

/** For when there is nothing that they could join. */
export function releaseHeldNotices({ unit, now }: TaskChange): void {
  for (const ask of unit.asks)
    if (ask.announceAt !== undefined && noticeHeldUntil(unit, ask) === null) ask.announceAt = now
}
