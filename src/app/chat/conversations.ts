import { type Actor, SERVER } from '../../rules/actor.ts'
import { type ChatChange, type Conversation, emptyConversation } from '../../rules/chat/conversation.ts'
import { conversationIdOf } from '../../rules/chat/entry.ts'
import type { Db } from '../../store/db.ts'
import { loadUnit } from '../../store/other-units.ts'
import type { App } from '../app.ts'
import { decide } from '../decide.ts'
import type { Transaction } from '../transaction.ts'
import { applyToUnit } from '../units/changes.ts'
import { conversationKind } from './kind.ts'

/** A conversation is stored when it first changes. */
export async function conversationOf(db: Db, person: string): Promise<Conversation> {
  return (
    (await loadUnit<Conversation>(db, conversationKind.name, conversationIdOf(person))) ?? emptyConversation(person)
  )
}

export async function applyToConversation<Result>(
  transaction: Transaction,
  person: string,
  actor: Actor,
  rule: (change: ChatChange) => Result,
): Promise<Result> {
  return applyToUnit(transaction, conversationKind, await conversationOf(transaction.writing.db, person), actor, rule)
}

export function changeConversation<Result>(
  app: App,
  person: string,
  rule: (change: ChatChange) => Result,
  actor: Actor = SERVER,
): Promise<Result> {
  return decide(app, (transaction) => applyToConversation(transaction, person, actor, rule))
}
