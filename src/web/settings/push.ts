import { call } from '../data/api.ts'
import { t } from '../text/words.ts'

/** Why this browser cannot be subscribed, or null if it can. */
export function pushObstacle(): string | null {
  if (!isSecureContext) return t.notifications.needsHttps
  if (!('serviceWorker' in navigator && 'PushManager' in window)) return t.notifications.unsupported
  return Notification.permission === 'denied' ? t.notifications.denied : null
}

export async function presentSubscription(): Promise<PushSubscription | null> {
  if (pushObstacle()) return null
  return (await (await navigator.serviceWorker.getRegistration())?.pushManager.getSubscription()) ?? null
}

/** Call it straight from a click: Safari only asks for the permission during a gesture. */
export async function subscribe(applicationServerKey: string): Promise<void> {
  if ((await Notification.requestPermission()) !== 'granted') throw new Error(t.notifications.denied)
  await navigator.serviceWorker.register('/service-worker.js')
  const { pushManager } = await navigator.serviceWorker.ready
  // One left by another workspace at this address has another key, and would be in the way.
  await (await pushManager.getSubscription())?.unsubscribe()
  const subscription = await pushManager
    .subscribe({ userVisibleOnly: true, applicationServerKey })
    .catch((error: Error) => Promise.reject(new Error(t.notifications.refused(error.message))))
  const { p256dh = '', auth = '' } = subscription.toJSON().keys ?? {}
  await call('POST /api/devices', { endpoint: subscription.endpoint, keys: { p256dh, auth } })
}

export async function unsubscribe(endpoint: string): Promise<void> {
  await call('DELETE /api/devices', { endpoint })
  await (await presentSubscription())?.unsubscribe()
}
