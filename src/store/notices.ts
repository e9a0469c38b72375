import type { Notice } from '../rules/notices/notice.ts'
import type { Db, Writing } from './db.ts'
import { newestFirst, type Page, type PageRequest } from './pages.ts'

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
export function listNotices(db: Db, page: PageRequest): Promise<Page<StoredNotice>> {
  return newestFirst(db.selectFrom('notices'), 'number', page)
}
