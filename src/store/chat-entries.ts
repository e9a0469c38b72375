import { type ChatMessage, conversationIdOf, type Entry } from '../rules/chat/entry.ts'
import { type Db, stateOf } from './db.ts'
import { newestFirst, type Page, type PageRequest } from './pages.ts'
import { foldTitle } from './tasks.ts'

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
export function listEntries(
  db: Db,
  conversation: string,
  { search, ...page }: PageRequest & { search?: string | undefined },
): Promise<Page<Entry>> {
  let query = db.selectFrom('chat_entries').where('conversation', '=', conversation)
  for (const word of foldTitle(search ?? '').match(/\S+/g) ?? []) {
    query = query.where((row) =>
      row(row.fn('replace', ['folded', row.val(word), row.val('')]), '!=', row.ref('folded')),
    )
  }
  return newestFirst(query, 'number', page)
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
