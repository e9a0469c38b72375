import type { Ask } from '../../rules/asks/ask.ts'
import type { Offer, Verb } from '../../rules/asks/offers.ts'
import type { Change, Unit } from '../../rules/change.ts'
import type { Text } from '../../rules/text/text.ts'
import type { Db } from '../../store/db.ts'

/** How the app stores, times and answers a kind of unit other than tasks and the workspace. Only `saveApart` does I/O. */
export interface UnitKind<U extends Unit = Unit> {
  name: string
  /** Draws every consequence of a change and of the time. Returns when it must next be settled. */
  settle(change: Change<U>): number | null
  /** Whether it can still change, so that lists can leave out those that have ended. */
  isActive(unit: U): boolean
  /** Its line in the inbox. A null owner makes it everybody's. */
  describe(unit: U): { name: Text; repo: string | null; owner: string | null }
  /** The manager may put its own questions on it. */
  takesQuestions?: true
  /** Where its effects have to run, if not on any host. */
  hostOf?(unit: U): string | null
  offer(ask: Ask, unit: U): Offer
  /** A question to put to the person before this verb is sent. */
  confirmation?(verb: Verb, ask: Ask, unit: U): Text | null
  /** A person has just ended the ask. With no verb, its ending holds their words, or no answer if they closed it. */
  askEnded(change: Change<U>, ask: Ask, verb: Verb | null): void
  repoRenamed?(change: Change<U>, from: string, to: string): void
  /** Moves what would grow for ever out of the unit, into a table of its own, just before the unit is saved. */
  saveApart?(db: Db, unit: U): Promise<void>
}
