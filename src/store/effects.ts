import type { EffectKind } from '../rules/change.ts'
import type { Db } from './db.ts'

export const ANY_HOST = '*'

export interface Effect {
  subject: string
  kind: EffectKind
  /** Where it has to run, or `ANY_HOST`. */
  host: string
  /** Raised when it is asked for again, so that a run already under way does not count as the new one. */
  revision: number
}

export async function addEffect(db: Db, effect: Effect): Promise<void> {
  await db
    .insertInto('effects')
    .values(effect)
    .onConflict((on) => on.columns(['subject', 'kind']).doUpdateSet({ revision: effect.revision, host: effect.host }))
    .execute()
}

export async function completeEffect(db: Db, { subject, kind, revision }: Effect): Promise<void> {
  await db
    .deleteFrom('effects')
    .where('subject', '=', subject)
    .where('kind', '=', kind)
    .where('revision', '<=', revision)
    .execute()
}

export async function pendingEffects(db: Db, host: string): Promise<Effect[]> {
  const rows = await db
    .selectFrom('effects')
    .selectAll()
    .where('host', 'in', [host, ANY_HOST])
    .orderBy('revision')
    .execute()
  return rows.map((row) => ({ ...row, kind: row.kind as EffectKind }))
}

export async function findEffect(db: Db, subject: string, kind: EffectKind): Promise<Effect | null> {
  const row = await db
    .selectFrom('effects')
    .selectAll()
    .where('subject', '=', subject)
    .where('kind', '=', kind)
    .executeTakeFirst()
  return row ? { ...row, kind } : null
}
