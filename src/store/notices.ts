import type { Notice } from '../rules/notices/notice.ts'
import { type Page, type PageRequest, pageOf } from './task-queries.ts'
import { type Db, stateOf, type Writing } from './units.ts'

/** What it is about, as that was then named. */
export interface NoticeSubject {
  kind: string
  id: string
  name: string
  /** Whose news it is; null for everybody's. */
  owner: string | null
}

export interface StoredNotice extends Notice {
  number: number
  subject: NoticeSubject
}

export async function addNotice(writing: Writing, subject: NoticeSubject, notice: Notice): Promise<StoredNotice> {
  const stored = { ...notice, subject, number: ++writing.revision }
  const row = { number: stored.number, subject: subject.id, state: JSON.stringify(stored) }
  await writing.db.insertInto('notices').values(row).execute()
  return stored
}

/** Newest first. */
export async function listNotices(db: Db, { limit, after }: PageRequest): Promise<Page<StoredNotice>> {
  let query = db.selectFrom('notices').select(['number', 'state'])
  if (after !== undefined) query = query.where('number', '<', after)
  const rows = await query
    .orderBy('number', 'desc')
    .limit(limit + 1)
    .execute()
  return pageOf(rows, limit, ({ number }) => number, stateOf<StoredNotice>)
}
