import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { expect, onTestFinished } from 'vitest'
import { WebSocketServer } from 'ws'

const APP_TOKEN = 'xapp-1-dummy'

function breaksLimits({ text, blocks = [] }): boolean {
  const tooLong = (block) =>
    (block.type === 'section' && (block.text.text.length < 1 || block.text.text.length > 3000)) ||
    (block.type === 'actions' &&
      (block.elements.length > 25 || block.elements.some((button) => button.text.text.length > 75)))
  return !text || blocks.length > 50 || blocks.some(tooLong)
}

/** An incoming webhook and Socket Mode, on loopback. */
export async function startSlack() {
  const [messages, replies, acknowledged] = [[], [], []]
  /** Played, in order, instead of taking the next messages. */
  const failures: { status: number; body: string; retryAfter?: string; asked?(): void; until?: Promise<unknown> }[] = []
  const server = createServer(async (request, response) => {
    if (request.url === '/api/apps.connections.open') {
      const ok = request.headers.authorization === `Bearer ${APP_TOKEN}`
      response.setHeader('content-type', 'application/json')
      return response.end(
        JSON.stringify(ok ? { ok, url: `${url.replace('http', 'ws')}/link` } : { ok, error: 'invalid_auth' }),
      )
    }
    const message = await json(request)
    const failure = breaksLimits(message)
      ? { status: 400, body: 'invalid_payload' }
      : request.url === '/hook' && failures.shift()
    failure?.asked?.()
    await failure?.until
    if (failure)
      return response
        .writeHead(failure.status, failure.retryAfter ? { 'retry-after': failure.retryAfter } : {})
        .end(failure.body)
    ;(request.url === '/hook' ? messages : replies).push(message)
    response.end('ok')
  })
  const sockets = new WebSocketServer({ server }).on('connection', (socket) => {
    socket.on('message', (data) => acknowledged.push(JSON.parse(String(data)).envelope_id)).on('error', () => undefined)
    socket.send(JSON.stringify({ type: 'hello', num_connections: 1 }))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  onTestFinished(() => {
    for (const socket of sockets.clients) socket.terminate()
    server.close().closeAllConnections()
  })

  async function send(envelope: object) {
    await expect.poll(() => sockets.clients.size).toBe(1)
    const [socket] = sockets.clients
    socket.send(JSON.stringify(envelope))
    return socket
  }

  return {
    settings: { webhookUrl: `${url}/hook`, appToken: APP_TOKEN, api: `${url}/api` },
    messages,
    replies,
    failures,
    /** Presses the button with this label, or else types these words. Returns how to deliver the same envelope again. */
    async answer(user: string, message, words: string) {
      const button = message.blocks
        .flatMap((block) => (block.type === 'actions' ? block.elements : []))
        .find(({ text }) => text.text === words)
      const element = button ?? { ...message.blocks.find(({ type }) => type === 'input').element, value: words }
      const actions = [{ ...element, action_ts: String(performance.now()) }]
      const payload = { type: 'block_actions', user: { id: user }, response_url: `${url}/reply`, actions }
      async function deliver() {
        const id = randomUUID()
        await send({ envelope_id: id, type: 'interactive', accepts_response_payload: false, payload })
        await expect.poll(() => acknowledged).toContain(id)
      }
      await deliver()
      return deliver
    },
    async askForRefresh() {
      const old = await send({ type: 'disconnect', reason: 'refresh_requested' })
      await expect.poll(() => [...sockets.clients].some((socket) => socket !== old)).toBe(true)
      old.close()
    },
  }
}
