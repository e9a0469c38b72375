import { randomBytes } from 'node:crypto'
import type { ServerResponse } from 'node:http'

export function sendJson(response: ServerResponse, status: number, body: unknown, headers: object = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
}

export function sendEvents(
  response: ServerResponse,
  events: ({ type: string } & Record<string, unknown>)[],
  headers: object = {},
): void {
  response.writeHead(200, { 'content-type': 'text/event-stream', ...headers })
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''))
}

export function uniqueId(prefix: string): string {
  return `${prefix}_${randomBytes(8).toString('hex')}`
}
