import { FitAddon } from '@xterm/addon-fit'
import { Terminal } from '@xterm/xterm'
import { languageOf } from '../../client/words.ts'
import { taskPath } from '../data/api.ts'
import { t } from '../text/words.ts'
import { codeOfKey, type TerminalKey, withCtrl } from './keys.ts'

const RETRY_AFTER_MS = 1500
/** Resets and enters the alternate screen at once: xterm.js corrupts that screen if it shrinks before its first use. */
const FRESH_SCREEN = '\x1bc\x1b[?1049h'

type Outgoing = { type: 'input'; data: string } | { type: 'resize'; cols: number; rows: number }

interface Listener {
  /** Why the terminal is not attached, or null once it is. */
  onProblem: (problem: string | null) => void
  /** The agent takes Tab and Escape, so the keyboard needs another way out. */
  onLeave: () => void
  onCtrl: (isHeld: boolean) => void
}

export interface Attachment {
  /** Ctrl is held until the next key, from here or from the keyboard. */
  press: (key: TerminalKey | 'ctrl') => void
  stop: () => void
}

/** Shows a task's session in `element`, and connects again whenever it is cut. */
export function attach(element: HTMLElement, taskId: string, { onProblem, onLeave, onCtrl }: Listener): Attachment {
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
  let isCtrlHeld = false

  function send(message: Outgoing): void {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message))
  }

  function sendSize(): void {
    send({ type: 'resize', cols: terminal.cols, rows: terminal.rows })
  }

  function connect(): void {
    const server = location.origin.replace(/^http/, 'ws')
    const query = `cols=${terminal.cols}&rows=${terminal.rows}&language=${languageOf(t.locale)}`
    let hasOutput = false
    let refusal = ''
    socket = new WebSocket(`${server}/api${taskPath(taskId)}/terminal?${query}`)
    socket.binaryType = 'arraybuffer'
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer | string>) => {
      if (typeof data === 'string') {
        refusal = data
        return
      }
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
      onProblem(refusal || reason || t.terminal.reconnecting)
      retry = window.setTimeout(connect, RETRY_AFTER_MS)
    }
  }

  function holdCtrl(isHeld: boolean): void {
    isCtrlHeld = isHeld
    onCtrl(isHeld)
  }

  function type(typed: string): void {
    const control = isCtrlHeld ? withCtrl(typed) : null
    if (control) holdCtrl(false)
    send({ type: 'input', data: control ?? typed })
  }

  function press(key: TerminalKey | 'ctrl'): void {
    if (key === 'ctrl') terminal.focus()
    else
      send({
        type: 'input',
        data: codeOfKey(key, { isCtrlHeld, hasApplicationCursor: terminal.modes.applicationCursorKeysMode }),
      })
    holdCtrl(key === 'ctrl' && !isCtrlHeld)
  }

  connect()
  terminal.onData(type)
  terminal.onResize(sendSize)
  terminal.attachCustomKeyEventHandler((event) => {
    if (event.key !== 'F6' || !event.shiftKey) return true
    event.preventDefault()
    onLeave()
    return false
  })
  const sizeWatcher = new ResizeObserver(() => fit.fit())
  sizeWatcher.observe(element)

  function stop(): void {
    window.clearTimeout(retry)
    sizeWatcher.disconnect()
    socket.onclose = null
    socket.close()
    terminal.dispose()
  }

  return { press, stop }
}
