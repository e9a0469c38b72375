import type { Actor } from '../rules/actor.ts'
import { type Db, stateOf } from './db.ts'
import { newestFirst, type Page, type PageRequest } from './pages.ts'

export interface Feedback {
  number: number
  text: string
  author: string
  at: number
  handled: { at: number; actor: Actor; taskId: string | null; pr: string | null } | null
}

export async function nextFeedbackNumber(db: Db): Promise<number> {
  const last = await db.selectFrom('feedback').select('number').orderBy('number', 'desc').limit(1).executeTakeFirst()
  return Number(last?.number ?? 0) + 1
}

export async function saveFeedback(db: Db, feedback: Feedback): Promise<void> {
  const row = { handled: feedback.handled ? 1 : 0, state: JSON.stringify(feedback) }
  await db
    .insertInto('feedback')
    .values({ number: feedback.number, ...row })
    .onConflict((on) => on.column('number').doUpdateSet(row))
    .execute()
}

export async function findFeedback(db: Db, number: number): Promise<Feedback | null> {
  const row = await db.selectFrom('feedback').select('state').where('number', '=', number).executeTakeFirst()
  return row ? stateOf<Feedback>(row) : null
}

/** Newest first. */
export function listFeedback(db: Db, handled: boolean, page: PageRequest): Promise<Page<Feedback>> {
  return newestFirst(db.selectFrom('feedback').where('handled', '=', +handled), 'number', page)
}
