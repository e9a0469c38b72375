import { createECDH, createHmac } from 'node:crypto'

export interface PushKeys {
  publicKey: string
  privateKey: string
}

/** Derived from the workspace's secret, so that subscriptions follow the database through a backup or a move. */
export function pushKeys(secret: string): PushKeys {
  const privateKey = createHmac('sha256', secret).update('web push').digest()
  // Keeps it below the curve's order.
  privateKey[0] = (privateKey[0] ?? 0) & 0x7f
  const curve = createECDH('prime256v1')
  curve.setPrivateKey(privateKey)
  return { publicKey: curve.getPublicKey('base64url'), privateKey: privateKey.toString('base64url') }
}
