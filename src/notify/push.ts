import { createHash } from 'node:crypto'
import { generateRequestDetails, getVapidHeaders } from 'web-push'
import { cut, type Device, type Letter, oneLine, type Receipt, receiptOfFailure, SEND_WITHIN_MS } from './channel.ts'
import type { PushKeys } from './push-keys.ts'

const HOUR_MS = 3_600_000
const KEPT_FOR_S = 86_400

export interface PushSender extends PushKeys {
  /** An https or mailto address at which the push service can reach whoever runs this server. */
  contact: string
}

const signatures = new Map<string, { authorization: string; until: number }>()

/** A signature lasts 12 hours, and Apple asks that it be renewed at most hourly. */
function authorizationFor(origin: string, { contact, publicKey, privateKey }: PushSender): string {
  const key = `${origin} ${publicKey} ${contact}`
  const kept = signatures.get(key)
  if (kept && kept.until > Date.now()) return kept.authorization
  const { Authorization: authorization } = getVapidHeaders(origin, contact, publicKey, privateKey, 'aes128gcm')
  signatures.set(key, { authorization, until: Date.now() + 6 * HOUR_MS })
  return authorization
}

export async function sendPush(sender: PushSender, device: Device, letter: Letter): Promise<Receipt> {
  // At four bytes a character, this stays within the 3,993 that every service takes.
  const payload = {
    title: cut(oneLine(letter.name), 120),
    body: cut(oneLine(letter.heading), 400),
    path: new URL(letter.link.url).pathname,
    tag: letter.subjectId,
  }
  const topic = createHash('sha256').update(letter.subjectId).digest('base64url').slice(0, 32)
  const { headers, body } = generateRequestDetails(device, JSON.stringify(payload), {
    TTL: KEPT_FOR_S,
    urgency: 'high',
    topic,
  })
  const response = await fetch(device.endpoint, {
    method: 'POST',
    headers: { ...headers, Authorization: authorizationFor(new URL(device.endpoint).origin, sender) },
    body: new Uint8Array(body),
    redirect: 'error',
    signal: AbortSignal.timeout(SEND_WITHIN_MS),
  }).catch(() => null)
  if (!response) return { result: 'again', problem: 'the push service did not answer', afterMs: null }
  await response.body?.cancel()
  const { status } = response
  if (response.ok) return { result: 'sent' }
  if (status === 404 || status === 410) return { result: 'gone', problem: 'the subscription has expired' }
  return receiptOfFailure(status, response.headers.get('retry-after'), `the push service answered ${status}`)
}
