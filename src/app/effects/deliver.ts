import { setTimeout } from 'node:timers/promises'
import type { OutgoingMessage, SendOutcome, SessionLink } from '../../agents/adapter.ts'
import { marked } from '../../agents/marker.ts'
import { serialByKey } from '../../host/serial.ts'
import { unsentAmendments } from '../../rules/amendments/holding.ts'
import {
  beginSend,
  completeSend,
  failCutSends,
  failSend,
  holdBack,
  nextToSend,
  notesToLeave,
} from '../../rules/messages/delivery.ts'
import { type Message, signed } from '../../rules/messages/message.ts'
import type { Task, TaskChange } from '../../rules/tasks/task.ts'
import { text } from '../../rules/text/text.ts'
import { inWords } from '../../rules/text/words.ts'
import { adapterOf } from '../agents.ts'
import type { App } from '../app.ts'
import { changeTask } from '../decide.ts'
import { readTask } from '../read-task.ts'

export const DELIVERY_RETRY_MS = 700
const SLOWEST_RETRY_MS = 5000

const inTurn = serialByKey()

function outgoing({ id, sender, body }: Message): OutgoingMessage {
  return { id, fromPerson: sender.kind === 'person', text: inWords(signed(sender, body)) }
}

/** What was amended before the start goes with the prompt, so that the agent never acts without it. */
export function outgoingWith(message: Message, amendments: Message[]): OutgoingMessage {
  const own = outgoing(message)
  const added = amendments.map(outgoing).map(({ id, text: words }) => marked(id, words))
  return { ...own, text: [own.text, ...added].join('\n\n') }
}

export async function takeNotes(app: App, task: Task): Promise<OutgoingMessage[]> {
  if (notesToLeave(task).length === 0) return []
  return changeTask(app, task.id, (change) => {
    const notes = notesToLeave(change.unit)
    for (const { id } of notes) if (beginSend(change, id)) completeSend(change, id)
    return notes.map(outgoing)
  })
}

async function leaveNotes(app: App, link: SessionLink, task: Task): Promise<void> {
  const { leaveNote } = adapterOf(task.agent)
  if (!leaveNote || task.session.phase !== 'running') return
  for (const note of notesToLeave(task)) {
    if (!(await changeTask(app, task.id, (change) => beginSend(change, note.id)))) continue
    await leaveNote(link, outgoing(note))
    await changeTask(app, task.id, (change) => completeSend(change, note.id))
  }
}

async function send(app: App, link: SessionLink, notes: Message[], own: OutgoingMessage): Promise<SendOutcome> {
  const task = link.task()
  try {
    const words = [...notes.map(outgoing), own].map((part) => part.text).join('\n')
    return await adapterOf(task.agent).send(link, { ...own, text: words })
  } catch (error) {
    app.log.warn({ err: error, task: task.id }, 'sending a message failed')
    return {
      result: 'failed',
      why: text('failed_send', { error: error instanceof Error ? error.message : String(error) }),
    }
  }
}

/** Null if the message may no longer go. What rides with it shares its fate. */
function beginSendWithRiders(change: TaskChange, message: Message): { notes: Message[]; amendments: Message[] } | null {
  if (!beginSend(change, message.id)) return null
  const { leaveNote, onHook } = adapterOf(change.unit.agent)
  const begun = (riders: Message[]): Message[] => riders.filter(({ id }) => beginSend(change, id))
  return {
    // An agent with no other channel reads its notes at the head of its next message.
    notes: begun(leaveNote || onHook ? [] : notesToLeave(change.unit)),
    amendments: begun(message.purpose === 'prompt' ? unsentAmendments(change.unit) : []),
  }
}

/** A draft may be left for a weekend. Any change to the task brings a try at once. */
function retryInMs({ statusAt }: Message, now: number): number {
  return Math.min(DELIVERY_RETRY_MS + (now - statusAt) / 20, SLOWEST_RETRY_MS)
}

/** Sends the next message if it is safe to. Returns when to try again, if one still waits for its chance. */
export function deliverNext(app: App, link: SessionLink, atPause: boolean): Promise<number | null> {
  const { id, agent } = link.task()
  return inTurn(id, async () => {
    // Sends take turns, so one found begun here was cut by a crash.
    if ((await readTask(app, id)).messages.some(({ send }) => send?.stage === 'begun'))
      await changeTask(app, id, failCutSends)
    await link.catchUp()
    const task = await readTask(app, id)
    await leaveNotes(app, link, task)
    const message = nextToSend(task, app.policy)
    if (!message) return null

    const hindrance = await adapterOf(agent).hindrance(link, outgoing(message), atPause)
    if (hindrance) {
      if (message.why?.code !== hindrance.code)
        await changeTask(app, id, (change) => holdBack(change, message.id, hindrance))
      return retryInMs(message, app.clock.now())
    }
    const along = await changeTask(app, id, (change) => beginSendWithRiders(change, message))
    if (!along) return DELIVERY_RETRY_MS
    const outcome = await send(app, link, along.notes, outgoingWith(message, along.amendments))
    await changeTask(app, id, (change) => {
      for (const sent of [...along.notes, message, ...along.amendments]) {
        if (outcome.result === 'sent') completeSend(change, sent.id)
        else if (outcome.result === 'held') holdBack(change, sent.id, outcome.why)
        else failSend(change, sent.id, outcome.why)
      }
    })
    // That change asks for another try at once, which would find the same obstacle.
    if (outcome.result === 'held' && !atPause) await setTimeout(DELIVERY_RETRY_MS)
    return null
  })
}
