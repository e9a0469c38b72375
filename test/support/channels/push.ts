import { createDecipheriv, createECDH, createPublicKey, hkdfSync, randomBytes, verify } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

function derive(secret: Buffer, salt: Buffer, info: Buffer | string, bytes: number) {
  return Buffer.from(hkdfSync('sha256', secret, salt, info, bytes))
}

/** As a browser does it, by RFC 8291. */
function decrypt(body: Buffer, curve: ReturnType<typeof createECDH>, auth: Buffer) {
  const [salt, senderKey, sealed] = [body.subarray(0, 16), body.subarray(21, 86), body.subarray(86)]
  const info = Buffer.concat([Buffer.from('WebPush: info\0'), curve.getPublicKey(), senderKey])
  const material = derive(curve.computeSecret(senderKey), auth, info, 32)
  const key = derive(material, salt, 'Content-Encoding: aes128gcm\0', 16)
  const decipher = createDecipheriv('aes-128-gcm', key, derive(material, salt, 'Content-Encoding: nonce\0', 12))
  decipher.setAuthTag(sealed.subarray(-16))
  const padded = Buffer.concat([decipher.update(sealed.subarray(0, -16)), decipher.final()])
  return JSON.parse(padded.subarray(0, padded.lastIndexOf(2)).toString())
}

function isSignedBy(serverKey: string, audience: string, authorization = '') {
  const [, signed = '', claims = '', signature = '', key] =
    /^vapid t=([^.]+\.([^.]+))\.([^,]+), k=(.+)$/.exec(authorization) ?? []
  if (key !== serverKey) return false
  const [x, y] = [1, 33].map((start) =>
    Buffer.from(key, 'base64url')
      .subarray(start, start + 32)
      .toString('base64url'),
  )
  const publicKey = createPublicKey({ key: { kty: 'EC', crv: 'P-256', x, y }, format: 'jwk' })
  const { aud, exp, sub } = JSON.parse(Buffer.from(claims, 'base64url').toString())
  const isValid = aud === audience && exp * 1000 - Date.now() <= 86_400_000 && /^(https|mailto):/.test(sub)
  return (
    isValid &&
    verify(
      'sha256',
      Buffer.from(signed),
      { key: publicKey, dsaEncoding: 'ieee-p1363' },
      Buffer.from(signature, 'base64url'),
    )
  )
}

/** A push service on loopback, with one browser subscribed under the server's key. */
export async function startPushService(serverKey: string) {
  const [curve, auth] = [createECDH('prime256v1'), randomBytes(16)]
  const keys = { p256dh: curve.generateKeys('base64url'), auth: auth.toString('base64url') }
  const service = { device: { endpoint: '', keys }, received: [], isExpired: false, isBusy: false }
  const server = createServer(async (request, response) => {
    const body = await buffer(request)
    const { ttl, topic = '', authorization } = request.headers
    if (service.isExpired) return response.writeHead(410).end()
    if (service.isBusy) return response.writeHead(429, { 'retry-after': '1' }).end()
    if (!isSignedBy(serverKey, origin, authorization)) return response.writeHead(403).end()
    if (body.length > 4096) return response.writeHead(413).end()
    if (!(Number(ttl) > 0) || !/^[\w-]{0,32}$/.test(String(topic))) return response.writeHead(400).end()
    service.received.push(decrypt(body, curve, auth))
    response.writeHead(201).end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  service.device.endpoint = `${origin}/push/1`
  onTestFinished(() => server.close().closeAllConnections())
  return service
}
