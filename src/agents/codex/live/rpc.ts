import { once } from 'node:events'
import { connect } from 'node:net'
import * as z from 'zod'
import { version } from '../../../../package.json'
import { socketIn } from '../../../host/sockets.ts'
import type { SessionLink } from '../../adapter.ts'

const REPLY_WITHIN_MS = 30_000

export const GREETING = {
  clientInfo: { name: 'vigie', title: 'Vigie', version },
  capabilities: {
    experimentalApi: true,
    // These come by the word, and say nothing that the rollout will not.
    optOutNotificationMethods: [
      'item/agentMessage/delta',
      'item/plan/delta',
      'item/reasoning/summaryTextDelta',
      'item/reasoning/textDelta',
      'turn/diff/updated',
    ],
  },
}

const frameSchema = z.object({
  id: z.union([z.number(), z.string()]).optional(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
})

export type RequestId = number | string

/** A notification, or with an id, a request that the first client to reply settles. */
export interface Push {
  id: RequestId | undefined
  method: string
  params: unknown
}

/** The server said no, so nothing was done. After any other error, that is not known. */
export class Rejection extends Error {}

export interface Rpc {
  call(method: string, params?: object): Promise<unknown>
  reply(id: RequestId, result: object): void
  /** Aborts when the connection has ended, from either side. */
  closed: AbortSignal
  close(): void
}

export function socketOf({ folder }: SessionLink): string {
  return socketIn(folder, 'codex.sock')
}

function frameOf(data: unknown): z.infer<typeof frameSchema> {
  try {
    return frameSchema.parse(JSON.parse(String(data)))
  } catch {
    return {}
  }
}

/** JSON-RPC over a WebSocket on the app-server's socket. Rejects if nothing listens there. */
export async function openRpc(path: string, onPush: (push: Push) => void): Promise<Rpc> {
  const { WebSocket } = await import('ws')
  const options = { createConnection: () => connect(path), perMessageDeflate: false, handshakeTimeout: REPLY_WITHIN_MS }
  const socket = new WebSocket('ws://localhost/', options)
  const awaited = new Map<RequestId, (outcome: { result: unknown } | Error) => void>()
  const closing = new AbortController()
  let calls = 0

  socket.on('error', () => socket.terminate())
  socket.on('close', () => {
    closing.abort()
    for (const settle of awaited.values()) settle(new Error('the connection to Codex closed'))
  })
  socket.on('message', (data) => {
    const { id, method, params, result, error } = frameOf(data)
    if (method) onPush({ id, method, params })
    else if (id !== undefined) awaited.get(id)?.(error ? new Rejection(error.message) : { result })
  })

  function call(method: string, params?: object): Promise<unknown> {
    const id = ++calls
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => settle(new Error(`Codex did not answer ${method}`)), REPLY_WITHIN_MS)
      function settle(outcome: { result: unknown } | Error): void {
        clearTimeout(timer)
        awaited.delete(id)
        if (outcome instanceof Error) reject(outcome)
        else resolve(outcome.result)
      }
      awaited.set(id, settle)
      socket.send(JSON.stringify({ id, method, params }), (error) => error && settle(error))
    })
  }

  await once(socket, 'open')
  await call('initialize', GREETING).catch((error: unknown) => {
    socket.terminate()
    throw error
  })
  socket.send(JSON.stringify({ method: 'initialized' }))
  return {
    call,
    reply: (id, result) => socket.send(JSON.stringify({ id, result })),
    closed: closing.signal,
    close: () => socket.terminate(),
  }
}
