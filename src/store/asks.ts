import { type Ask, isOpen } from '../rules/asks/ask.ts'
import type { Unit } from '../rules/change.ts'
import { changed, type Db, stateOf, type Writing, withoutNul } from './db.ts'
import { prepared } from './prepared.ts'

/** Ids end in a count, so of two from one unit the shorter came first. */
function byId(one: Ask, other: Ask): number {
  return one.id.length - other.id.length || one.id.localeCompare(other.id)
}

const selectLiveAsks = prepared((db, { subject }: { subject: string }) =>
  db.selectFrom('asks').select('state').where('subject', '=', subject).where('live', '=', 1),
)

export async function liveAsks(db: Db, subject: string): Promise<Ask[]> {
  const rows = await selectLiveAsks(db, { subject })
  return rows.map(stateOf<Ask>).sort((one, other) => one.createdAt - other.createdAt || byId(one, other))
}

export function isLive(ask: Ask): boolean {
  return isOpen(ask) || ask.held !== null
}

export async function saveAsks({ db }: Writing, before: Unit | null, after: Unit): Promise<void> {
  // Endings go first, so that an ask and its successor are never open together.
  const asks = changed(before?.asks ?? [], after.asks).sort((one, other) => +isOpen(one) - +isOpen(other))
  for (const ask of asks) {
    const { id, kind, ref, status } = ask
    const row = {
      subject: after.id,
      status,
      live: +isLive(ask),
      ended_at: ask.ending?.at ?? null,
      state: JSON.stringify(ask),
    }
    await db
      .insertInto('asks')
      .values({ id, kind, ref: withoutNul(ref), ...row })
      .onConflict((on) => on.column('id').doUpdateSet(row))
      .execute()
  }
}
