import { SERVER } from '../actor.ts'
import { actingAs, record } from '../change.ts'
import type { Policy } from '../policy.ts'
import { Refusal } from '../refusal.ts'
import { type Text, text } from '../text/text.ts'
import {
  type ClaimedTrigger,
  type CommitQueue,
  hasWork,
  isInWave,
  type QueueChange,
  readyTickets,
  type Trigger,
} from './queue.ts'

/** The caller has made sure that the trigger holds. */
export function requestWave(change: QueueChange, trigger: Trigger, evidence: Text | null): void {
  const queue = change.unit
  if (!hasWork(queue) && !queue.stopped) return
  if (trigger !== 'restore') queue.due = { trigger, by: change.actor, upTo: queue.ticketCount }
  queue.due ??= { trigger, by: change.actor, upTo: 0 }
  record(change, text('journal_wave_requested', { trigger }), evidence)
  change.effects.add('wave')
}

/** The waits that a wave would end. */
export function servableWaits(queue: CommitQueue): CommitQueue['waiting'] {
  const ready = new Set(readyTickets(queue).map(({ id }) => id))
  return queue.waiting.filter(({ ticket }) => ready.has(ticket))
}

export function requestForWaiting(change: QueueChange, isWanted: (repo: string) => boolean = () => true): void {
  const queue = change.unit
  const wanted = queue.tickets.filter(({ id, repo }) => isWanted(repo) && !isInWave(queue, id))
  const wait = servableWaits(queue).find(({ ticket }) => wanted.some(({ id }) => id === ticket))
  if (wait) requestWave(actingAs(change, SERVER), 'needed', text('trigger_frozen_path', wait))
}

/** `pins` says whether the first repository pins the second. */
function neededBecause(queue: CommitQueue, pins: (repo: string, on: string) => boolean): Text | null {
  const [wait] = servableWaits(queue)
  if (wait) return text('trigger_frozen_path', wait)
  const [owed] = queue.owedPins
  if (owed) return text('trigger_pin_owed', { repo: owed.repo, on: owed.on })
  const ready = readyTickets(queue)
  for (const { id, repo, dependsOn } of ready) {
    const pinned = ready.find((other) => dependsOn.includes(other.id) && pins(repo, other.repo))
    if (pinned) return text('trigger_pin_awaited', { id, other: pinned.id })
  }
  return null
}

export interface Claim {
  trigger: ClaimedTrigger
  /** What shows that a person declared the day over, or asked for a push, when it is not they who claim it. */
  personsWords: Text | null
  pins: (repo: string, on: string) => boolean
}

export function claimWave(change: QueueChange, { trigger, personsWords, pins }: Claim): void {
  const { unit: queue, actor } = change
  if (actor.kind === 'agent') throw new Refusal('forbidden', 'forbidden_for_task')
  const declared = actor.kind === 'person' ? text('trigger_declared') : personsWords
  const still = queue.unfinished === trigger ? text('trigger_still_holds') : null
  const evidence = (trigger === 'needed' ? neededBecause(queue, pins) : declared) ?? still
  if (!evidence) throw new Refusal('conflict', trigger === 'needed' ? 'wave_not_needed' : 'wave_not_declared')
  requestWave(change, trigger, evidence)
}

export function endOfDayAt({ waitingSince }: CommitQueue, { waves: { endOfDay } }: Policy): number | null {
  if (waitingSince === null || endOfDay === null) return null
  const onDay = (offset: number): number => {
    const since = new Date(waitingSince)
    return new Date(since.getFullYear(), since.getMonth(), since.getDate() + offset, 0, endOfDay).getTime()
  }
  return onDay(0) > waitingSince ? onDay(0) : onDay(1)
}

/** An end of day that was missed, with the server down, counts as soon as it is back. Returns the next one. */
export function followSchedule(change: QueueChange): number | null {
  const { unit: queue, now, policy } = change
  queue.waitingSince = hasWork(queue) ? (queue.waitingSince ?? now) : null
  if ((endOfDayAt(queue, policy) ?? Infinity) <= now) {
    queue.waitingSince = now
    requestWave(actingAs(change, SERVER), 'end-of-day', text('trigger_schedule'))
  }
  return endOfDayAt(queue, policy)
}
