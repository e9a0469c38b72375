import { Writable } from 'node:stream'
import { type Instance, render } from 'ink'
import type { ReactNode } from 'react'
import type { Room } from '../sheets/picker.ts'
import type { Passage } from '../transcript.ts'
import type { Frame } from './frame.ts'
import { rowsAboveCursor, Screen } from './screen.tsx'

/** The scrollback is never cleared: it holds what the person did before, too. */
const CLEAR_SCREEN = '\x1b[H\x1b[2J'
const CLEAR_BELOW = '\x1b[J'
const CLEAR_ROW = '\r\x1b[2K'
const UP = '\x1b[A'
/** Rewrapping pushes the top rows into the scrollback, where they cannot be erased, so the frame starts at the bottom. */
const TO_BOTTOM = '\x1b[999B'
const REPRINTED = 100
const FRAME_MS = 16
const RESIZE_SETTLES_MS = 80

const { stdout } = process

/** Prints each passage once, and keeps the live frame below them. */
export interface Display {
  show: () => void
  /** Leaves only the passages. */
  hide: () => void
  redraw: () => void
  reprint: () => void
}

/** A terminal that was never given a size says zero. */
export function terminalSize(): Room {
  return { width: stdout.columns || 80, height: stdout.rows || 24 }
}

/** The terminal at one size. Told of a resize, Ink would erase the wrong rows, or the whole scrollback. */
function outputAt({ width, height }: Room, isMuted: () => boolean): NodeJS.WriteStream {
  const output = new Writable({
    write(chunk, _, done) {
      if (!isMuted()) stdout.write(chunk)
      done()
    },
  })
  return Object.assign(output, { isTTY: true, columns: width, rows: height }) as unknown as NodeJS.WriteStream
}

export function createDisplay(passages: Passage[], frameAt: (size: Room) => Frame): Display {
  let ink: Instance | null = null
  let size = terminalSize()
  let frame: Frame | null = null
  /** The passages that this instance of Ink has been given. */
  let given = { from: 0, to: 0 }
  let isMuted = false
  let isFrameDue = false
  let resizing: NodeJS.Timeout | undefined

  function screen(next: Frame | null): ReactNode {
    frame = next
    given.to = passages.length
    return <Screen passages={passages.slice(given.from)} frame={frame} width={size.width} />
  }

  function mount(from = given.to): void {
    clearTimeout(resizing)
    size = terminalSize()
    given = { from, to: from }
    const output = outputAt(size, () => isMuted)
    ink = render(screen(frameAt(size)), {
      stdout: output,
      exitOnCtrlC: false,
      patchConsole: false,
      maxFps: 1000 / FRAME_MS,
    })
    // Left alone, a fault while drawing would leave a dead screen that still takes keys.
    ink.waitUntilExit().catch(() => process.exit(1))
  }

  function hide(): void {
    if (!ink) mount()
    ink?.rerender(screen(null))
    ink?.unmount()
    ink = null
  }

  /** The terminal has rewrapped the frame's rows, so Ink no longer knows where the first is. */
  function eraseRewrapped(): void {
    if (!ink || !frame) return
    isMuted = true
    ink.unmount()
    isMuted = false
    ink = null
    const rows = rowsAboveCursor(frame, size.width, terminalSize().width)
    // Row by row, since tmux keeps in its scrollback a screen that is cleared from its top.
    stdout.write(CLEAR_BELOW + CLEAR_ROW + (UP + CLEAR_ROW).repeat(rows))
  }

  stdout.on('resize', () => {
    eraseRewrapped()
    clearTimeout(resizing)
    resizing = setTimeout(mount, RESIZE_SETTLES_MS)
  })

  return {
    show() {
      stdout.write(TO_BOTTOM)
      mount()
    },
    hide,
    redraw() {
      if (isFrameDue) return
      isFrameDue = true
      setTimeout(() => {
        isFrameDue = false
        ink?.rerender(screen(frameAt(size)))
      }, FRAME_MS)
    },
    reprint() {
      hide()
      stdout.write(CLEAR_SCREEN + TO_BOTTOM)
      mount(Math.max(0, passages.length - REPRINTED))
    },
  }
}
