import * as z from 'zod'
import type { ChatChange } from '../../rules/chat/conversation.ts'
import type { ChatMessage } from '../../rules/chat/entry.ts'
import { asksToTidy } from '../../rules/chat/requests.ts'
import { messageQuoted, noteAct, requireTurn, stillStands } from '../../rules/chat/turns.ts'
import { namesOf } from '../../rules/consent/index.ts'
import { Refusal } from '../../rules/refusal.ts'
import type { Db } from '../../store/db.ts'
import { listTasks } from '../../store/task-queries.ts'
import type { ManagerCall } from '../manager/tool.ts'
import { UNENDED } from '../repo-changes.ts'
import { changeConversation, conversationOf } from './conversations.ts'

const TASKS_COMPARED = 1000

export type ChatCall = ManagerCall<'chat'>

export const quote = z.string().describe('The words of theirs that ask for this, from this turn, exactly as written')

/** The person's whole message that holds the quote. It is refused unless this turn replies to that message. */
export async function quotedMessage({ app, turn }: ChatCall, quoted: string): Promise<ChatMessage> {
  return messageQuoted(await conversationOf(app.store.db, turn.person.id), turn.id, quoted)
}

/** The same, unless it is a label that they clicked, or they may have taken it back since. */
export async function standingWords({ app, turn }: ChatCall, quoted: string): Promise<string | null> {
  const conversation = await conversationOf(app.store.db, turn.person.id)
  const message = messageQuoted(conversation, turn.id, quoted)
  return stillStands(conversation, message) ? message.text : null
}

/** In the chat the manager tidies only when asked, so that a reply never waits for it. */
export async function requireTidyingWanted({ app, turn }: ManagerCall, name: string): Promise<void> {
  if (turn.lane !== 'chat') return
  const { messages } = requireTurn(await conversationOf(app.store.db, turn.person.id), turn.id)
  if (!messages.some(({ text }) => asksToTidy(text, name))) throw new Refusal('forbidden', 'consent_not_to_tidy')
}

/** Changes the conversation as an act of this turn, which is then never run again. */
export function inTurn<Result>({ app, actor, turn }: ChatCall, rule: (change: ChatChange) => Result): Promise<Result> {
  const act = (change: ChatChange): Result => {
    noteAct(change, turn.id)
    return rule(change)
  }
  return changeConversation(app, turn.person.id, act, actor)
}

/** The tasks that a message could be about instead of this one. */
export async function otherTaskNames(db: Db, taskId: string | null): Promise<string[]> {
  const { items } = await listTasks(db, { labels: UNENDED, limit: TASKS_COMPARED })
  return items.filter(({ id }) => id !== taskId).map(namesOf)
}
