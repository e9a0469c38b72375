import type { ChatTurn, Conversation } from '../../rules/chat/conversation.ts'
import { endTurn, takeTurn } from '../../rules/chat/turns.ts'
import { text } from '../../rules/text/text.ts'
import { listPeople } from '../../store/people.ts'
import type { App } from '../app.ts'
import { runTurn, type TurnEvent, type TurnOutcome } from '../manager/run-turn.ts'
import { readUnit } from '../units/changes.ts'
import { chatPrompt } from './context.ts'
import { changeConversation } from './conversations.ts'
import { conversationKind } from './kind.ts'
import { type LiveReply, replyNews } from './live.ts'

async function reply(app: App, conversation: Conversation, turn: ChatTurn, live: LiveReply): Promise<TurnOutcome> {
  const person = (await listPeople(app.store.db)).find(({ id }) => id === conversation.person)
  if (person?.status !== 'active' || person.role === 'viewer')
    return { result: 'stopped', why: text('forbidden_for_role'), text: '', acts: 0, tokens: 0 }
  const onEvent = (event: TurnEvent): void => {
    const from = live.text.length
    live.activity = event.type === 'tool' ? event.name : null
    if (event.type === 'text') live.text += event.delta
    app.events.emit('reply', person.id, replyNews(live, from))
  }
  const messageIds = turn.messages.map(({ number }) => String(number))
  return runTurn(app, {
    turn: { id: turn.id, lane: 'chat', person, conversation: conversation.id, messageIds },
    prompt: await chatPrompt(app, person, turn),
    signal: live.stop.signal,
    onEvent,
  })
}

/** Replies to the messages that wait. Ending the turn asks for this effect again if more have come. */
export async function takeChatTurn(app: App, id: string): Promise<void> {
  const conversation = await readUnit(app.store.db, conversationKind, id)
  const { person } = conversation
  const { contextSize } = app.settings.chat
  const turn = await changeConversation(app, person, (change) => takeTurn(change, contextSize))
  if (!turn) return
  const live: LiveReply = { turn: turn.id, text: '', activity: null, stop: new AbortController() }
  app.replies.set(person, live)
  app.events.emit('reply', person, replyNews(live))
  try {
    const outcome = await reply(app, conversation, turn, live)
    // The turn stays on record, as it would after a crash, and the next start deals with it.
    if (app.closing.aborted && outcome.result !== 'done') return
    await changeConversation(app, person, (change) => endTurn(change, outcome, app.policy.patrolEveryMs))
  } finally {
    app.replies.delete(person)
    app.events.emit('reply', person, replyNews(undefined))
  }
}
