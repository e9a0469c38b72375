import type { IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'
import { type WebSocket, WebSocketServer } from 'ws'
import * as z from 'zod'
import type { App } from '../app/app.ts'
import { attachCommand } from '../app/operations/tasks.ts'
import { openTerminal } from '../host/terminal.ts'
import { sayTo } from '../languages/say.ts'
import { Refusal } from '../rules/refusal.ts'
import { LANGUAGES } from '../rules/text/language.ts'
import { describeError } from './errors.ts'

const PAUSE_ABOVE_BYTES = 1024 * 1024
const MAX_REASON_BYTES = 123
const REFUSED = 4000

const cells = z.coerce.number().int().min(2).max(1000)
const sizeSchema = z.object({ cols: cells.catch(120), rows: cells.catch(36) })
const frameSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('input'), data: z.string() }),
  z.object({ type: z.literal('resize'), cols: cells, rows: cells }),
])

function frameOf(data: unknown): z.infer<typeof frameSchema> | undefined {
  try {
    return frameSchema.safeParse(JSON.parse(String(data))).data
  } catch {
    return undefined
  }
}

async function bridge(app: App, socket: WebSocket, taskId: string, query: URLSearchParams): Promise<void> {
  socket.pause()
  const command = await attachCommand(app, taskId)
  const terminal = await openTerminal(command, sizeSchema.parse(Object.fromEntries(query)))
  if (socket.readyState !== socket.OPEN) return terminal.close()
  terminal.onData((output) => {
    socket.send(Buffer.from(output), () => socket.bufferedAmount < PAUSE_ABOVE_BYTES && terminal.resume())
    if (socket.bufferedAmount >= PAUSE_ABOVE_BYTES) terminal.pause()
  })
  terminal.onExit(() => socket.close())
  socket.on('close', () => terminal.close())
  socket.on('message', (data) => {
    const frame = frameOf(data)
    if (frame?.type === 'input') terminal.write(frame.data)
    if (frame?.type === 'resize') terminal.resize(frame.cols, frame.rows)
  })
  socket.resume()
}

/** A close reason is short, and in English. A client that names its language first gets the whole sentence, as text. */
async function refuse(app: App, socket: WebSocket, error: unknown, query: URLSearchParams): Promise<void> {
  const language = LANGUAGES.find((known) => known === query.get('language'))
  socket.resume()
  if (language && error instanceof Refusal) socket.send((await sayTo({ language }))(error.text))
  const reason = Buffer.from(describeError(app, error).message).subarray(0, MAX_REASON_BYTES - 3)
  socket.close(REFUSED, reason.toString())
}

/** Joins a socket to the agent's real terminal. The caller has checked who asks. */
export function upgradeToTerminal(
  app: App,
  request: IncomingMessage,
  stream: Duplex,
  head: Buffer,
  taskId: string,
): void {
  const query = new URL(request.url ?? '', app.url).searchParams
  new WebSocketServer({ noServer: true, maxPayload: app.settings.limits.requestBytes }).handleUpgrade(
    request,
    stream,
    head,
    (socket) => {
      const drop = (): void => socket.terminate()
      app.closing.addEventListener('abort', drop)
      socket.on('error', drop).on('close', () => app.closing.removeEventListener('abort', drop))
      bridge(app, socket, taskId, query).catch((error: unknown) => refuse(app, socket, error, query))
    },
  )
}
