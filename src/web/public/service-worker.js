// It only shows notifications. It handles no request, so nothing of a workspace is kept on the device.

const COUNT_WITHIN_MS = 3000

function payloadOf({ data }) {
  try {
    return data?.json() ?? {}
  } catch {
    return {}
  }
}

async function updateBadge() {
  const response = await fetch('/api/inbox', { cache: 'no-store', signal: AbortSignal.timeout(COUNT_WITHIN_MS) })
  const { lines, earlier } = await response.json()
  await navigator.setAppBadge(lines.length + earlier.length)
}

/** A terminal has a tab of its own, which is never taken over. */
async function show(path) {
  const { href, origin } = new URL(path, location.origin)
  const url = origin === location.origin ? href : location.origin
  const tabs = (await clients.matchAll({ type: 'window' })).filter((tab) => !tab.url.endsWith('/terminal'))
  const tab = tabs.find((one) => one.url === url) ?? tabs[0]
  if (!tab) return clients.openWindow(url)
  return Promise.allSettled([tab.focus(), tab.url !== url && tab.navigate(url)])
}

async function subscribeAgain({ oldSubscription, newSubscription }) {
  const subscription = newSubscription ?? (await registration.pushManager.subscribe(oldSubscription.options))
  const headers = { 'content-type': 'application/json' }
  await fetch('/api/devices', { method: 'POST', headers, body: JSON.stringify(subscription) })
}

addEventListener('install', () => skipWaiting())
addEventListener('activate', (event) => event.waitUntil(clients.claim()))
addEventListener('pushsubscriptionchange', (event) => event.waitUntil(subscribeAgain(event)))

// Safari withdraws the permission after a push that shows nothing, so even an unreadable one is shown.
addEventListener('push', (event) => {
  const { title = 'Vigie', body, tag, path = '/inbox' } = payloadOf(event)
  const options = { body, tag, renotify: Boolean(tag), icon: '/icon-192.png', data: { path } }
  event.waitUntil(Promise.allSettled([registration.showNotification(title, options), updateBadge()]))
})

addEventListener('notificationclick', (event) => {
  event.notification.close()
  event.waitUntil(show(event.notification.data.path))
})
