import type { GuardedRun } from '../guard/acts.ts'
import type { Policy } from '../policy.ts'
import type { Task, TaskChange } from '../tasks/task.ts'

/** Something on a task that calls for the manager's judgement. */
export interface ManagerEvent {
  number: number
  at: number
  /** `typed` is free text beside an open ask, `act` a merge or deployment, `back` the end of standing back. */
  type: 'ask' | 'plan' | 'typed' | 'act' | 'end' | 'back'
  /** The ask, dialog or act that it is about. */
  ref: string
  /** Its turn failed or the manager was paused, so it waits for a patrol. */
  late: boolean
}

/** What the manager has yet to see of a task, and what it has done there lately. */
export interface Following {
  eventCount: number
  /** Oldest first, and at most one for each type and reference. */
  events: ManagerEvent[]
  /** Names the turn that is due or under way, until it ends. A crash does not change it. */
  occasion: number | null
  /** The acts that count toward the cap. */
  actedAt: number[]
  /** What may be done only once for one occasion, however often its turn is run. */
  deeds: string[]
  /** The nudges sent since the task last showed this sign of progress. */
  nudges: { count: number; at: number; last: string; progress: string; asked: boolean } | null
  /** A summary is owed when standing back ends. */
  stoodBack: boolean
  /** Acts whose ask waits while the manager looks for a person's consent. */
  withheld: (GuardedRun & { showAt: number })[]
  /** A message allows one merge and one deployment, and no more. */
  spentConsents: string[]
  /** When a person last denied a held command. */
  deniedAt?: number
}

export function notFollowedYet(): Following {
  return {
    eventCount: 0,
    events: [],
    occasion: null,
    actedAt: [],
    deeds: [],
    nudges: null,
    stoodBack: false,
    withheld: [],
    spentConsents: [],
  }
}

/** An event takes the place of its earlier self under a new number, so a turn under way does not count as having seen it. */
export function wakeManager({ unit, now, policy }: TaskChange, type: ManagerEvent['type'], ref = ''): void {
  if (policy.manager === 'off') return
  const { following } = unit
  const others = following.events.filter((event) => event.type !== type || event.ref !== ref)
  following.events = [...others, { number: ++following.eventCount, at: now, type, ref, late: false }]
}

export function cappedUntil({ following }: Task, now: number, policy: Policy): number | null {
  const oldest = following.actedAt.at(-policy.managerActs)
  return oldest !== undefined && oldest + policy.managerCapForMs > now ? oldest + policy.managerCapForMs : null
}
