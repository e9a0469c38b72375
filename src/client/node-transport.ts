import * as http from 'node:http'
import type { HttpRequest, Transport } from './client.ts'

/** Loading Node's `fetch` takes longer than all the rest of a hook or a report. */
export async function nodeTransport(
  { method, url, headers, body }: HttpRequest,
  signal?: AbortSignal,
): ReturnType<Transport> {
  const { request } = url.startsWith('https:') ? await import('node:https') : http
  return new Promise((resolve, reject) => {
    const sent = request(url, { method, headers, signal, agent: false }, (response) => {
      const chunks: Buffer[] = []
      response.on('data', (chunk: Buffer) => chunks.push(chunk))
      response.on('end', () => resolve({ status: response.statusCode ?? 0, body: Buffer.concat(chunks).toString() }))
      response.on('error', reject)
    })
    sent.on('error', reject).end(body ?? undefined)
  })
}
