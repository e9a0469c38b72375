import { type Composer, createComposer } from './composer.ts'
import type { Key } from './input/keys.ts'
import type { Mirror } from './server/mirror.ts'
import { type Card, createCard } from './sheets/card.ts'
import { createStack, type Stack } from './sheets/stack.ts'
import { openTranscript, type Transcript } from './transcript.ts'

/** It lives outside React: several keys may come between two frames, and a resize starts the drawing afresh. */
export interface Chat {
  mirror: Mirror
  transcript: Transcript
  composer: Composer
  card: Card
  sheets: Stack
}

export function createChat(mirror: Mirror, redraw: () => void): Chat {
  const transcript = openTranscript(mirror)
  return {
    ...{ mirror, transcript },
    composer: createComposer(mirror, transcript, redraw),
    card: createCard(mirror, redraw),
    sheets: createStack(mirror, transcript, redraw),
  }
}

export function isBusy({ chat }: Mirror): boolean {
  return chat.turn !== null || (chat.waiting.length > 0 && chat.retryAt === null)
}

function enter({ mirror, composer, sheets }: Chat): void {
  if (mirror.manager.state === 'off') sheets.toggle('manager')
  else if (composer.draft.text.trim()) composer.send()
  else if (mirror.chat.retryAt) composer.request('POST /api/chat/retry')
}

function pressOnInput(chat: Chat, key: Key, width: number): void {
  const { mirror, composer, card } = chat
  const isArrow = key.name === 'up' || key.name === 'down'
  // In a draft of several rows, the arrows reach the card only from its first or last.
  if (isArrow && !card.hasSelection() && composer.edit(key, width)) return
  if (card.press(key) || composer.edit(key, width)) return
  if (key.name === 'enter') enter(chat)
  else if (key.name === 'tab' && !composer.draft.text) card.next()
  else if (key.name === 'up' || key.name === 'ctrl+p') composer.recall(-1)
  else if (key.name === 'down' || key.name === 'ctrl+n') composer.recall(1)
  else if (key.name === 'escape' && (isBusy(mirror) || mirror.chat.retryAt)) composer.request('POST /api/chat/stop')
}

/** `width` is that of the inside of a box. */
export function press(chat: Chat, key: Key, width: number): 'quit' | undefined {
  const { mirror, composer, sheets } = chat
  const sheet = sheets.top()
  if (key.name === 'ctrl+r') sheets.toggle('asks')
  else if (key.name === 'ctrl+g') sheets.toggle('goals')
  else if (sheet && key.name === 'ctrl+c') sheets.close()
  else if (sheet && key.name === 'escape') sheets.back()
  else if (sheet) sheet.press(key, width)
  else if (['ctrl+c', 'ctrl+d'].includes(key.name) && !composer.draft.text) return 'quit'
  else if (key.name === 'ctrl+c') composer.clear()
  else if (mirror.canWrite) pressOnInput(chat, key, width - 2)
  return undefined
}
