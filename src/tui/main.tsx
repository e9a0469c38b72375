import { setTimeout as pause } from 'node:timers/promises'
import { type Instance, render } from 'ink'
import type { ReactNode } from 'react'
import type { Address } from '../cli/connection.ts'
import { type Chat, createChat, isBusy, press } from './chat.ts'
import { type Key, keyReader } from './input/keys.ts'
import { clip, span, wrap } from './rows/row.ts'
import { sentence } from './rows/thread.ts'
import { openMirror } from './server/mirror.ts'
import type { Room } from './sheets/picker.ts'
import { t } from './text/words.ts'
import { BOX_COLUMNS, type Frame, frameOf, isTooSmall } from './view/frame.ts'
import { Screen } from './view/screen.tsx'

/** Pastes are bracketed. Rows never wrap: where a terminal finds an emoji wider than we do, Ink would lose its place. */
const MODES = { ours: '\x1b[?2004h\x1b[?7l', usual: '\x1b[?2004l\x1b[?7h' }
const CLEAR_ALL = '\x1b[H\x1b[2J\x1b[3J'
const REPRINTED = 100
const LAST_SEND_MS = 2000
const FRAME_MS = 16
const RESIZE_SETTLES_MS = 80

const { stdin, stdout } = process

/** A terminal that was never given a size says zero. */
function terminal(): Room {
  return { width: stdout.columns || 80, height: stdout.rows || 24 }
}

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
  const chat = createChat(await openMirror(address), redraw)
  const { passages } = chat.transcript
  let ink: Instance | null = null
  let isFrameDue = false
  let resizing: NodeJS.Timeout | undefined

  function screen(isLive = true): ReactNode {
    const size = terminal()
    return <Screen passages={[...passages]} frame={isLive ? liveFrame(chat, size) : null} width={size.width} />
  }

  function redraw(): void {
    if (isFrameDue) return
    isFrameDue = true
    setTimeout(() => {
      isFrameDue = false
      ink?.rerender(screen())
    }, FRAME_MS)
  }

  function mount(): void {
    ink = render(screen(), { exitOnCtrlC: false, patchConsole: false, maxFps: 1000 / FRAME_MS })
    // Left alone, a fault while drawing would leave a dead screen that still takes keys.
    ink.waitUntilExit().catch(() => process.exit(1))
  }

  function unmount(): void {
    ink?.rerender(screen(false))
    ink?.unmount()
    ink = null
  }

  /** Each terminal rewraps its rows in its own way, so only printing everything again leaves no remains. */
  function reprint(): void {
    unmount()
    stdout.write(CLEAR_ALL)
    passages.splice(1, Math.max(0, passages.length - REPRINTED))
    mount()
  }

  function suspend(): void {
    unmount()
    takeTerminal(false)
    // The whole job, as the terminal itself would: a wrapper such as npm must stop too.
    process.kill(0, 'SIGTSTP')
    takeTerminal(true)
    reprint()
  }

  async function quit(): Promise<void> {
    stdin.pause()
    await Promise.race([chat.composer.settled(), pause(LAST_SEND_MS)])
    sayGoodbye(chat)
    unmount()
    process.exit()
  }

  function onKey(key: Key): void {
    if (key.name === 'ctrl+l') return reprint()
    if (key.name === 'ctrl+z') return suspend()
    if (isTooSmall(terminal()) && key.name !== 'ctrl+c') return
    if (press(chat, key, terminal().width - BOX_COLUMNS) === 'quit') void quit()
    else redraw()
  }

  takeTerminal(true)
  process.on('exit', () => stdout.write(MODES.usual))
  process.on('SIGTERM', () => process.exit(143))
  stdin.setEncoding('utf8').on('data', keyReader(onKey)).on('end', process.exit)
  stdout.on('resize', () => {
    unmount()
    clearTimeout(resizing)
    resizing = setTimeout(reprint, RESIZE_SETTLES_MS)
  })
  mount()
  chat.mirror.follow(() => {
    chat.transcript.catchUp()
    chat.composer.catchUp()
    redraw()
  })
}
