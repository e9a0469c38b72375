import { type ChatMessage, conversationIdOf, type Entry } from '../rules/chat/entry.ts'
import { type Page, type PageRequest, pageOf } from './task-queries.ts'
import { type Db, foldTitle, stateOf } from './units.ts'

const MESSAGES_AT_MOST = 200

/** `words` is what a search looks in. */
export async function saveEntry(db: Db, conversation: string, entry: Entry, words: string): Promise<void> {
  const row = { folded: foldTitle(words), state: JSON.stringify(entry) }
  await db
    .insertInto('chat_entries')
    .values({ conversation, number: entry.number, type: entry.type, written_at: entry.at, ...row })
    .onConflict((on) => on.columns(['conversation', 'number']).doUpdateSet(row))
    .execute()
}

/** Newest first. */
export async function listEntries(
  db: Db,
  conversation: string,
  { limit, after, search }: PageRequest & { search?: string | undefined },
): Promise<Page<Entry>> {
  let query = db.selectFrom('chat_entries').select(['number', 'state']).where('conversation', '=', conversation)
  if (after !== undefined) query = query.where('number', '<', after)
  for (const word of foldTitle(search ?? '').match(/\S+/g) ?? []) {
    query = query.where((row) =>
      row(row.fn('replace', ['folded', row.val(word), row.val('')]), '!=', row.ref('folded')),
    )
  }
  const rows = await query
    .orderBy('number', 'desc')
    .limit(limit + 1)
    .execute()
  return pageOf(rows, limit, ({ number }) => number, stateOf<Entry>)
}

/** What a person has typed in the chat since then, oldest first, and only the latest if there is much. */
export async function chatMessagesSince(db: Db, person: string, since: number): Promise<ChatMessage[]> {
  const rows = await db
    .selectFrom('chat_entries')
    .select('state')
    .where('conversation', '=', conversationIdOf(person))
    .where('type', '=', 'message')
    .where('written_at', '>=', since)
    .orderBy('written_at', 'desc')
    .orderBy('number', 'desc')
    .limit(MESSAGES_AT_MOST)
    .execute()
  return rows
    .map(stateOf<ChatMessage>)
    .filter(({ about }) => about === null)
    .reverse()
}
