import { FitAddon } from '@xterm/addon-fit'
import { Terminal } from '@xterm/xterm'
import { taskPath } from '../data/api.ts'
import { t } from '../text/en.ts'

const RETRY_AFTER_MS = 1500
/** Resets and enters the alternate screen at once: xterm.js corrupts that screen if it shrinks before its first use. */
const FRESH_SCREEN = '\x1bc\x1b[?1049h'

type Outgoing = { type: 'input'; data: string } | { type: 'resize'; cols: number; rows: number }

interface Listener {
  /** Why the terminal is not attached, or null once it is. */
  onProblem: (problem: string | null) => void
  /** The agent takes Tab and Escape, so the keyboard needs another way out. */
  onLeave: () => void
}

/** Shows a task's session in `element`, and connects again whenever it is cut. Returns how to stop. */
export function attach(element: HTMLElement, taskId: string, { onProblem, onLeave }: Listener): () => void {
  const { fontFamily, color, backgroundColor } = getComputedStyle(element)
  const terminal = new Terminal({
    fontFamily,
    fontSize: 13,
    lineHeight: 1.15,
    minimumContrastRatio: 4.5,
    theme: { foreground: color, background: backgroundColor },
  })
  const fit = new FitAddon()
  terminal.loadAddon(fit)
  terminal.open(element)
  fit.fit()
  terminal.focus()

  let socket: WebSocket
  let retry: number | undefined

  function send(message: Outgoing): void {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message))
  }

  function sendSize(): void {
    send({ type: 'resize', cols: terminal.cols, rows: terminal.rows })
  }

  function connect(): void {
    const server = location.origin.replace(/^http/, 'ws')
    let hasOutput = false
    socket = new WebSocket(`${server}/api${taskPath(taskId)}/terminal?cols=${terminal.cols}&rows=${terminal.rows}`)
    socket.binaryType = 'arraybuffer'
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      // The last screen stays readable until a session really answers.
      if (!hasOutput) {
        hasOutput = true
        terminal.write(FRESH_SCREEN)
        sendSize()
        onProblem(null)
      }
      terminal.write(new Uint8Array(data))
    }
    socket.onclose = ({ reason }) => {
      onProblem(reason || t.terminal.reconnecting)
      retry = window.setTimeout(connect, RETRY_AFTER_MS)
    }
  }

  connect()
  terminal.onData((data) => send({ type: 'input', data }))
  terminal.onResize(sendSize)
  terminal.attachCustomKeyEventHandler((event) => {
    if (event.key !== 'F6' || !event.shiftKey) return true
    event.preventDefault()
    onLeave()
    return false
  })
  const sizeWatcher = new ResizeObserver(() => fit.fit())
  sizeWatcher.observe(element)

  return () => {
    window.clearTimeout(retry)
    sizeWatcher.disconnect()
    socket.onclose = null
    socket.close()
    terminal.dispose()
  }
}
