import { randomBytes } from 'node:crypto'
import type { ServerResponse } from 'node:http'

export function sendJson(response: ServerResponse, status: number, body: unknown, headers: object = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
}

/** A promise among the events holds back those after it. */
export async function sendEvents(
  response: ServerResponse,
  events: (({ type: string } & Record<string, unknown>) | Promise<unknown>)[],
  headers: object = {},
): Promise<void> {
  response.writeHead(200, { 'content-type': 'text/event-stream', ...headers })
  for (const event of events) {
    if (event instanceof Promise) await Promise.allSettled([event])
    else response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
  }
  response.end()
}

export function uniqueId(prefix: string): string {
  return `${prefix}_${randomBytes(8).toString('hex')}`
}
