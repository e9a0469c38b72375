import { SERVER, who } from '../actor.ts'
import { actingAs, record } from '../change.ts'
import { Refusal } from '../refusal.ts'
import { personSpoke } from '../tasks/reopening.ts'
import { isAbandoned, type TaskChange } from '../tasks/task.ts'
import { type Text, text } from '../text/text.ts'
import { isUnsent, type Message } from './message.ts'

type Draft = Pick<Message, 'purpose' | 'body'> & Partial<Pick<Message, 'askId' | 'wakes'>>

export function queueMessage(change: TaskChange, { purpose, body, askId = null, wakes = true }: Draft): Message {
  const task = change.unit
  const message: Message = {
    id: `${task.id}-m${++task.messageCount}`,
    sender: change.actor,
    purpose,
    body,
    askId,
    wakes,
    createdAt: change.now,
    status: 'waiting',
    statusAt: change.now,
    why: text(wakes ? 'waits_its_turn' : 'waits_next_turn'),
    send: null,
  }
  task.messages.push(message)
  change.effects.add('deliver')
  return message
}

/** Vigie's own words, whoever's act brought them about. */
export function tellFromVigie(change: TaskChange, draft: Draft): void {
  queueMessage(actingAs(change, SERVER), draft)
}

export function setStatus(change: TaskChange, message: Message, status: Message['status'], why: Text | null): void {
  Object.assign(message, { status, why, statusAt: change.now })
  if (message.purpose !== 'prompt' || why) record(change, text(`journal_message_${status}`, { id: message.id }), why)
  change.effects.add('deliver')
}

/** Withdraws the messages that have lost their point, unless they have already left. */
export function withdrawPointless(change: TaskChange, why: Text, isPointless: (message: Message) => boolean): void {
  for (const message of change.unit.messages) {
    if (isUnsent(message) && isPointless(message)) {
      setStatus(change, message, 'withdrawn', why)
    }
  }
}

function findMessage(change: TaskChange, id: string): Message {
  const message = change.unit.messages.find((candidate) => candidate.id === id)
  if (!message) throw new Refusal('conflict', 'message_settled', { id })
  return message
}

export function withdrawMessage(change: TaskChange, id: string): void {
  const message = findMessage(change, id)
  if (message.status === 'waiting' && message.send) throw new Refusal('conflict', 'message_on_its_way')
  setStatus(change, message, 'withdrawn', text('withdrawn_by_person', { who: who(change.actor) }))
  if (change.unit.revisit && message.wakes) change.unit.revisit.withdrawn = true
}

export function retryMessage(change: TaskChange, id: string): void {
  const message = findMessage(change, id)
  if (message.status !== 'failed') throw new Refusal('conflict', 'message_not_failed')
  if (isAbandoned(change.unit)) throw new Refusal('conflict', 'task_abandoned')
  if (message.wakes) personSpoke(change, change.now)
  message.send = null
  setStatus(change, message, 'waiting', text('waits_its_turn'))
}
