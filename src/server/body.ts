import type { IncomingMessage } from 'node:http'
import { Refusal } from '../rules/refusal.ts'

/** A body over the limit is refused as soon as that is known. */
export function readBytes(incoming: IncomingMessage, limit: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = []
    let size = 0
    // The rest is still drained, or the client would see a broken connection instead of the refusal.
    incoming.on('data', (chunk: Buffer) => {
      size += chunk.length
      if (size <= limit) chunks.push(chunk)
      else reject(new Refusal('too_large', 'request_too_large', { limit }))
    })
    incoming.on('error', reject)
    incoming.on('end', () => resolve(Buffer.concat(chunks)))
  })
}

/** An empty body is an empty object. */
export async function readJson(incoming: IncomingMessage, limit: number): Promise<unknown> {
  const body = await readBytes(incoming, limit)
  try {
    return body.length === 0 ? {} : JSON.parse(body.toString())
  } catch {
    throw new Refusal('invalid', 'request_not_json')
  }
}
