import { type IncomingMessage, request as plainRequest } from 'node:http'
import type { Duplex } from 'node:stream'
import type { App } from '../app/app.ts'
import { reachableNode, unreachable } from '../app/nodes/calls.ts'
import type { Caller } from '../app/tokens.ts'
import { Refusal } from '../rules/refusal.ts'

/** A request meant for another node has reached this one if their addresses are mixed up, and must not go round. */
export function requireNode(app: App, caller: Caller, { headers }: IncomingMessage): void {
  if (caller.kind !== 'node' || headers['x-vigie-for'] !== encodeURIComponent(app.host))
    throw new Refusal('forbidden', 'forbidden_unless_node')
}

/** Joins a person's socket to the one that the task's host opens. The caller has checked who asks. */
export async function relayTerminal(
  app: App,
  host: string,
  asked: IncomingMessage,
  stream: Duplex,
  head: Buffer,
): Promise<void> {
  const node = await reachableNode(app, host)
  const request = node.url.startsWith('https:') ? (await import('node:https')).request : plainRequest
  const ofSocket = Object.entries(asked.headers).filter(([name]) => /^(sec-websocket-|upgrade$|connection$)/.test(name))
  const headers = {
    ...Object.fromEntries(ofSocket),
    authorization: `Bearer ${app.cluster?.token}`,
    'x-vigie-for': encodeURIComponent(host),
  }
  await new Promise<void>((resolve, reject) => {
    const sent = request(`${node.url}${asked.url}`, { headers, agent: false, timeout: 10_000 })
    const fail = (): void => reject(unreachable(node))
    sent
      .on('error', fail)
      .on('response', () => sent.destroy())
      .on('timeout', () => sent.destroy())
      .on('close', fail)
    sent.on('upgrade', ({ headers: granted }, far, farHead) => {
      const lines = Object.entries(granted).map(([name, value]) => `${name}: ${value}\r\n`)
      const drop = (): void => void [far.destroy(), stream.destroy()]
      app.closing.addEventListener('abort', drop)
      far
        .setTimeout(0)
        .on('error', drop)
        .on('close', () => stream.end())
      stream.on('close', () => void [drop(), app.closing.removeEventListener('abort', drop)])
      stream.write(`HTTP/1.1 101 Switching Protocols\r\n${lines.join('')}\r\n`)
      stream.write(farHead)
      far.write(head)
      far.pipe(stream).pipe(far)
      if (stream.destroyed) drop()
      resolve()
    })
    sent.end()
  })
}
