import { type IncomingMessage, STATUS_CODES } from 'node:http'
import type { Duplex } from 'node:stream'
import type { App } from '../app/app.ts'
import { requirePerson } from '../app/operations/operation.ts'
import { Refusal } from '../rules/refusal.ts'
import { loadTask } from '../store/tasks.ts'
import { authenticate, checkAddresses, dropWithRights } from './auth.ts'
import { describeError } from './errors.ts'
import { relayTerminal, requireNode } from './node-routes.ts'

const TERMINAL_PATH = /^\/api\/tasks\/([\w-]+)\/terminal(\?|$)/

/** A socket passes the same checks as any request, before it is accepted. */
export async function handleUpgrade(app: App, request: IncomingMessage, stream: Duplex, head: Buffer): Promise<void> {
  stream.on('error', () => stream.destroy())
  try {
    checkAddresses(app, request.headers)
    const caller = await authenticate(app, request)
    if (caller.kind === 'node') requireNode(app, caller, request)
    else dropWithRights(app, requirePerson(caller, 'write'), stream)
    const taskId = TERMINAL_PATH.exec(request.url ?? '')?.[1]
    if (!taskId) throw new Refusal('missing', 'route_not_found', { route: request.url?.split('?')[0] ?? '' })
    const host = app.cluster && caller.kind !== 'node' ? (await loadTask(app.store.db, taskId))?.host : undefined
    if (host && host !== app.host) return await relayTerminal(app, host, request, stream, head)
    const { upgradeToTerminal } = await import('./terminal.ts')
    upgradeToTerminal(app, request, stream, head, taskId)
  } catch (error) {
    const { status, ...refusal } = describeError(app, error)
    const body = JSON.stringify({ error: refusal })
    const headers = `connection: close\r\ncontent-type: application/json\r\ncontent-length: ${Buffer.byteLength(body)}`
    stream.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${headers}\r\n\r\n${body}`)
  }
}
