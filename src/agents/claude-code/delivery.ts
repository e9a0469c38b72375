import { once } from 'node:events'
import { connect } from 'node:net'
import { setTimeout } from 'node:timers/promises'
import { type Text, text } from '../../rules/text/text.ts'
import type { OutgoingMessage, SendOutcome, SessionLink } from '../adapter.ts'
import { marked } from '../marker.ts'
import { pasteAndEnter } from '../paste.ts'
import { registryEntry } from './registry.ts'
import { inputBox } from './screen.ts'

const LANDING_LOOK_MS = 60
const LANDING_LOOKS = 80

async function keyboardHindrance({ terminal }: SessionLink): Promise<Text | null> {
  const pane = await terminal.pane()
  if (!pane || pane.dead) return text('waits_agent_unreachable')
  if (pane.inCopyMode) return text('waits_copy_mode')
  const typed = inputBox(await terminal.screen({ styled: true }))
  if (typed === null) return text('waits_dialog')
  return typed === '' ? null : text('waits_draft')
}

/** Mid-turn a dialog can open at any moment and take the paste for its answer, so a message waits for a pause. */
export async function hindrance(
  session: SessionLink,
  message: OutgoingMessage,
  atPause: boolean,
): Promise<Text | null> {
  const entry = await registryEntry(session)
  if (entry?.status === 'waiting') return text('waits_dialog')
  if (session.task().turn.open && !atPause) return text('waits_agent_busy')
  return !message.fromPerson && entry?.messagingSocketPath ? null : keyboardHindrance(session)
}

/** True once the box has held the same new text at two looks in a row, with no dialog. */
async function hasLanded(session: SessionLink): Promise<boolean> {
  let previous: string | null = null
  for (let looks = 0; looks < LANDING_LOOKS; looks++) {
    await setTimeout(LANDING_LOOK_MS)
    const typed = inputBox(await session.terminal.screen({ styled: true }))
    if (typed && typed === previous) return (await registryEntry(session))?.status !== 'waiting'
    previous = typed
  }
  return false
}

async function writeToSocket(path: string, content: string): Promise<SendOutcome> {
  const socket = connect(path)
  try {
    await once(socket, 'connect')
  } catch {
    return { result: 'held', why: text('waits_agent_unreachable') }
  }
  socket.on('error', () => undefined).resume()
  socket.end(`${JSON.stringify({ type: 'user', from: 'vigie', message: { role: 'user', content } })}\n`)
  await once(socket, 'finish')
  socket.unref()
  return { result: 'sent' }
}

/** The model is told that a socket message is not its user's, so a person's words have to be pasted. */
export async function send(session: SessionLink, message: OutgoingMessage): Promise<SendOutcome> {
  const words = marked(message.id, message.text)
  const socketPath = message.fromPerson ? undefined : (await registryEntry(session))?.messagingSocketPath
  if (socketPath) return writeToSocket(socketPath, words)
  const why = await keyboardHindrance(session)
  if (why) return { result: 'held', why }
  // The space keeps a final "@name" from opening the file picker, and a final "\" from escaping the Enter.
  return pasteAndEnter(session, `${words.trimEnd()} `, () => hasLanded(session))
}
