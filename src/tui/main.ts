import { setTimeout as pause } from 'node:timers/promises'
import type { Address } from '../cli/connection.ts'
import { type Chat, createChat, isBusy, press } from './chat.ts'
import { type Key, keyReader } from './input/keys.ts'
import { clip, span, wrap } from './rows/row.ts'
import { sentence } from './rows/thread.ts'
import { openMirror } from './server/mirror.ts'
import type { Room } from './sheets/picker.ts'
import { t } from './text/words.ts'
import { createDisplay, terminalSize } from './view/display.tsx'
import { BOX_COLUMNS, type Frame, frameOf, isTooSmall } from './view/frame.ts'

/** Pastes are bracketed. Rows never wrap: where a terminal finds an emoji wider than we do, Ink would lose its place. */
const MODES = { ours: '\x1b[?2004h\x1b[?7l', usual: '\x1b[?2004l\x1b[?7h' }
const LAST_SEND_MS = 2000

const { stdin, stdout } = process

function takeTerminal(isTaken: boolean): void {
  stdin.setRawMode(isTaken)
  stdout.write(isTaken ? MODES.ours : MODES.usual)
}

function liveFrame(chat: Chat, size: Room): Frame {
  if (!isTooSmall(size)) return frameOf(chat, size)
  return { reply: [], doing: null, notes: [clip(size.width, span(t.tooSmall))], boxes: [], foot: [] }
}

function sayGoodbye({ mirror, composer, transcript }: Chat): void {
  for (const text of [...composer.onTheirWay, composer.draft.text].filter(Boolean))
    transcript.passages.push((width) => wrap(width, span(`${t.unsent} `, 'bad'), span(text)))
  if (isBusy(mirror)) transcript.passages.push((width) => wrap(width, ...sentence(t.leftBusy, 'dim')))
}

/** Runs until the person quits, and ends the process. */
export async function runChat(address: Address): Promise<void> {
  const chat = createChat(await openMirror(address), () => display.redraw())
  const display = createDisplay(chat.transcript.passages, (size) => liveFrame(chat, size))

  function suspend(): void {
    display.hide()
    takeTerminal(false)
    // The whole job, as the terminal itself would: a wrapper such as npm must stop too.
    process.kill(0, 'SIGTSTP')
    takeTerminal(true)
    display.show()
  }

  async function quit(): Promise<void> {
    stdin.pause()
    await Promise.race([chat.composer.settled(), pause(LAST_SEND_MS)])
    sayGoodbye(chat)
    display.hide()
    process.exit()
  }

  function onKey(key: Key): void {
    if (key.name === 'ctrl+l') return display.reprint()
    if (key.name === 'ctrl+z') return suspend()
    if (isTooSmall(terminalSize()) && key.name !== 'ctrl+c') return
    if (press(chat, key, terminalSize().width - BOX_COLUMNS) === 'quit') void quit()
    else display.redraw()
  }

  takeTerminal(true)
  process.on('exit', () => stdout.write(MODES.usual))
  process.on('SIGTERM', () => process.exit(143))
  stdin.setEncoding('utf8').on('data', keyReader(onKey)).on('end', process.exit)
  display.show()
  chat.mirror.follow(() => {
    chat.transcript.catchUp()
    chat.composer.catchUp()
    display.redraw()
  })
}
