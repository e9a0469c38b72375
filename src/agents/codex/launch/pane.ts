import { shellQuote } from '../../../host/shell.ts'

interface PaneParts {
  server: string[]
  terminal: string[]
  socket: string
  log: string
}

/**
 * One pane for both processes. The terminal becomes the pane's own process, so its exit is the session's, and the
 * hang-up that follows ends the server. A first signal only makes the server wait for its turn to end.
 * If the server goes first, the terminal is killed: it would try to reconnect for ever.
 */
export function paneCommand({ server, terminal, socket, log }: PaneParts): string[] {
  const line = (words: string[]): string => words.map(shellQuote).join(' ')
  const script = `rm -f ${shellQuote(socket)}
(
  trap 'kill $!; sleep 1; kill $!; sleep 2; kill -KILL 0' HUP
  ${line(server)} </dev/null >${shellQuote(log)} 2>&1 &
  wait $!
  tail -n 20 ${shellQuote(log)}
  kill -KILL $$
) 2>/dev/null &
until [ -S ${shellQuote(socket)} ]; do sleep 0.05; done
exec ${line(terminal)}`
  return ['/bin/sh', '-c', script]
}
