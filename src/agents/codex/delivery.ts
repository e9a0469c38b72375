import { setTimeout } from 'node:timers/promises'
import { type Text, text } from '../../rules/text/text.ts'
import type { OutgoingMessage, SendOutcome, SessionLink } from '../adapter.ts'
import { marked } from '../marker.ts'
import { type Live, liveOf } from './live/live.ts'
import { Rejection } from './live/rpc.ts'
import { followTerminal } from './live/terminal.ts'
import { inject, isActive, startTurn, type Thread, waitsOnPerson } from './live/threads.ts'

const CONNECTION_LOOK_MS = 100
const CONNECTION_LOOKS = 50

/** A message that joins a turn makes Codex stop waiting for its tool, so it is kept until the model's next step. */
function obstacle({ betweenTools }: Live, thread: Thread): Text | null {
  if (waitsOnPerson(thread)) return text('waits_dialog')
  return isActive(thread) && !betweenTools.has(thread.id) ? text('waits_agent_busy') : null
}

/** The terminal may have moved to another thread unannounced, so this looks afresh. */
async function reach(session: SessionLink): Promise<{ live: Live; thread: Thread } | null> {
  const live = liveOf(session)
  const isAnswering = await live?.inTurn(() => followTerminal(live)).catch(() => null)
  return isAnswering && live?.thread ? { live, thread: live.thread } : null
}

export async function hindrance(session: SessionLink): Promise<Text | null> {
  const reached = await reach(session)
  if (!reached) return text('waits_agent_unreachable')
  // A plan's dialog opens as its turn ends, and a message would pass for its answer.
  await session.catchUp()
  const hasPlan = session.task().dialogs.some(({ dialog, gone }) => dialog.kind === 'plan' && !gone)
  return hasPlan ? text('waits_dialog') : obstacle(reached.live, reached.thread)
}

/** Within a turn, a message gets its line only when the model takes it. */
async function noteQueued(session: SessionLink, thread: Thread, { id }: OutgoingMessage): Promise<void> {
  if (isActive(thread)) await session.observe([{ type: 'message_queued', id }])
}

export async function send(session: SessionLink, message: OutgoingMessage): Promise<SendOutcome> {
  const live = liveOf(session)
  if (!live?.thread) return { result: 'held', why: text('waits_agent_unreachable') }
  const { thread } = live
  const why = obstacle(live, thread)
  if (why) return { result: 'held', why }
  try {
    await startTurn(live, thread.id, message.id, message.text)
  } catch (error) {
    // A review or a compaction takes no message.
    if (error instanceof Rejection && /steer/i.test(error.message))
      return { result: 'held', why: text('waits_agent_busy') }
    throw error
  }
  await noteQueued(session, thread, message)
  return { result: 'sent' }
}

export async function leaveNote(session: SessionLink, message: OutgoingMessage): Promise<void> {
  // Just after a restart, the connection is still being made.
  for (let looks = 0; looks < CONNECTION_LOOKS && !liveOf(session); looks++) await setTimeout(CONNECTION_LOOK_MS)
  const reached = await reach(session)
  if (!reached) throw new Error('Codex’s app-server is out of reach')
  await inject(reached.live, reached.thread.id, 'developer', marked(message.id, message.text))
  await noteQueued(session, reached.thread, message)
}
