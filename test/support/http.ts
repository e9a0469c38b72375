import { once } from 'node:events'
import { type IncomingMessage, request } from 'node:http'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

interface Sending {
  token?: string
  headers?: Record<string, string>
  body?: string
}

/** Unlike `fetch`, this lets a test set Host. */
async function open(url: string, route: string, { token, headers, body }: Sending): Promise<IncomingMessage> {
  const [method, path] = route.split(' ')
  const authorization = token ? { authorization: `Bearer ${token}` } : {}
  const sent = request(url, { method, path, agent: false, headers: { ...authorization, ...headers } }).end(body)
  onTestFinished(() => void sent.destroy())
  const [response] = await Promise.race([once(sent, 'response'), once(sent, 'upgrade')])
  return response
}

export async function send(url: string, route: string, sending: Sending = {}) {
  const response = await open(url, route, sending)
  const { statusCode: status, headers } = response
  if (status === 101) response.socket.destroy()
  const body = status === 101 || headers['content-type'] === 'text/event-stream' ? '' : await text(response)
  const json = headers['content-type']?.startsWith('application/json') ? JSON.parse(body) : undefined
  return { status, headers, body, json, code: json?.error?.code }
}

/** Collects the server's events as they come. */
export async function listenToEvents({ url, token }: { url: string; token: string }, lastEventId?: string) {
  const headers = lastEventId ? { 'last-event-id': lastEventId } : undefined
  const response = await open(url, 'GET /api/events', { token, headers })
  let stream = ''
  response.on('data', (chunk) => (stream += chunk)).on('error', () => undefined)
  await once(response, 'data')
  return {
    taskIds: () => [...stream.matchAll(/^data: (.*taskId.*)$/gm)].map(([, data]) => JSON.parse(data).taskId),
    replies: () => [...stream.matchAll(/^event: chat\ndata: (.*)\n/gm)].map(([, data]) => JSON.parse(data)),
    ids: () => [...stream.matchAll(/^id: (\d+)$/gm)].map(([, id]) => id),
  }
}
