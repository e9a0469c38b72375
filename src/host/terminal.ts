interface Terminal {
  write(data: string): void
  resize(cols: number, rows: number): void
  onData(listener: (data: string) => void): void
  onExit(listener: () => void): void
  pause(): void
  resume(): void
  close(): void
}

const maxCells = 1000

/** Runs a command on a terminal of its own. Once it has exited or is closed, input and resizes are ignored. */
export async function openTerminal(command: string[], size: { cols: number; rows: number }): Promise<Terminal> {
  // A native module, which only the page's terminal needs.
  const { spawn } = await import('@lydell/node-pty')
  const [program = '', ...args] = command
  const { TMUX: _server, TMUX_PANE: _pane, ...env } = process.env
  const pty = spawn(program, args, {
    name: 'xterm-256color',
    cols: cells(size.cols),
    rows: cells(size.rows),
    cwd: '/',
    env: { ...env, COLORTERM: 'truecolor' },
  })
  let isOpen = true
  const exited = new Promise<void>((resolve) => {
    pty.onExit(() => {
      isOpen = false
      resolve()
    })
  })
  return {
    write: (data) => {
      if (isOpen) pty.write(data)
    },
    resize: (cols, rows) => {
      try {
        if (isOpen) pty.resize(cells(cols), cells(rows))
      } catch {
        // The terminal closes a moment before its exit is reported.
      }
    },
    onData: (listener) => void pty.onData(listener),
    onExit: (listener) => void exited.then(listener),
    pause: () => pty.pause(),
    resume: () => pty.resume(),
    close: () => {
      if (!isOpen) return
      isOpen = false
      // A program blocked on output that nobody reads cannot exit.
      pty.resume()
      pty.kill()
    },
  }
}

function cells(count: number): number {
  return Math.min(Math.max(Math.floor(count) || 1, 1), maxCells)
}
