import type { Task } from './task.ts'

/** Clocks that are in step still differ by a little. A time further ahead was taken before the clock was set back. */
export const CLOCK_SKEW_MS = 10_000

/** Of the times that Vigie's own clock gave. A transcript's may be ahead with no jump at all. */
function latestTime(task: Task): number {
  let latest = Math.max(task.session.since, task.session.absentSince ?? 0, task.turn.changedAt, task.wroteAt ?? 0)
  for (const { send } of task.messages) latest = Math.max(latest, send?.startedAt ?? 0)
  for (const { at } of task.amendments) latest = Math.max(latest, at)
  for (const { checkedAt } of task.prs) latest = Math.max(latest, checkedAt)
  return Math.max(latest, task.finish?.at ?? 0)
}

export function isAheadOfClock(task: Task, now: number): boolean {
  return latestTime(task) > now + CLOCK_SKEW_MS
}

function move<Key extends string>(
  holder: Record<Key, number | null> | null,
  keys: Key[],
  moved: (time: number) => number,
): void {
  if (!holder) return
  for (const key of keys) {
    const time = holder[key]
    if (time) holder[key] = moved(time)
  }
}

/**
 * Once the clock is set back, a task's past lies in the future: new facts would pass for old ones, and each wait would
 * last hours more. So the times that rules compare go back too, in the same order. Due dates and the journal stay,
 * and so does the time of an ask, or words from before it could pass for its answer.
 */
export function followClockBack(task: Task, now: number): void {
  if (!isAheadOfClock(task, now)) return
  // A little further than now, since the fact that brings this about is itself a moment old.
  const backMs = latestTime(task) - now + CLOCK_SKEW_MS
  const due = (time: number): number => time - backMs
  const past = (time: number): number => Math.min(due(time), now)
  move(task, ['wroteAt', 'typedAt', 'attendedAt', 'controlAskedFor'], past)
  move(task, ['transcriptDueAt'], due)
  move(task.session, ['since', 'absentSince'], past)
  move(task.session, ['lookAt'], due)
  move(task.turn, ['changedAt', 'pushedAt'], past)
  move(task.status, ['since'], past)
  move(task.finish, ['at'], past)
  move(task.revisit, ['spokeAt'], past)
  move(task.apiFailure, ['at'], past)
  for (const amendment of task.amendments) move(amendment, ['at', 'statusAt'], past)
  for (const { send } of task.messages) move(send, ['startedAt'], past)
  for (const pr of task.prs) move(pr, ['checkedAt'], past)
  for (const pending of task.dialogs) {
    move(pending, ['openedAt', 'repliedAt'], past)
    move(pending, ['askAt'], due)
  }
}
