import { expect, test } from 'vitest'
import { openPage } from '../support/browser.ts'
import { startPushService } from '../support/channels/push.ts'
import { button, expectText, launchAsking } from '../support/page.ts'
import { startVigie } from '../support/vigie.ts'

/** Stands in for the browser maker's push service, which is the one thing here that would need the internet. */
function subscribeLocally(device: { endpoint: string }) {
  const subscription = { ...device, toJSON: () => device, unsubscribe: async () => localStorage.removeItem('device') }
  Object.assign(PushManager.prototype, {
    getSubscription: async () => (localStorage.getItem('device') ? subscription : null),
    async subscribe() {
      localStorage.setItem('device', 'subscribed')
      return subscription
    },
  })
}

test('a phone has four tabs, can install the page, is notified, and has the terminal’s keys', async () => {
  const vigie = await startVigie()
  const phone = {
    viewport: { width: 390, height: 844 },
    isMobile: true,
    hasTouch: true,
    permissions: ['notifications'],
  }
  const page = await openPage(vigie, '/', phone)
  const context = page.context()
  const devtools = await context.newCDPSession(page)

  const { errors, data } = await devtools.send('Page.getAppManifest')
  const { icons, start_url: start } = JSON.parse(data)
  expect([errors, start]).toEqual([[], '/inbox'])
  const { installabilityErrors } = await devtools.send('Page.getInstallabilityErrors')
  expect(installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito')).toEqual([])
  for (const { src, sizes } of icons) {
    const size = await page.evaluate(async (src) => {
      const image = Object.assign(new Image(), { src })
      await image.decode()
      return `${image.naturalWidth}x${image.naturalHeight}`
    }, src)
    expect(size).toBe(sizes)
  }

  const service = await startPushService((await vigie.call('GET /api/channels')).pushKey)
  await context.addInitScript(subscribeLocally, service.device)
  await page.goto(`${vigie.url}/settings/notifications`)
  await button(page, 'Notify this browser').tap()
  await button(page, 'Send a test').tap()
  await expectText(page.getByRole('region', { name: 'Latest notices' }).getByRole('listitem'), 'Sent')
  const { id } = await launchAsking(vigie, '<b>Sessions</b>', '"Which store?"; stty raw -echo; cat -v')
  await expect.poll(() => service.received).toHaveLength(2)

  const registered = new Promise<string>((resolve) =>
    devtools.on(
      'ServiceWorker.workerRegistrationUpdated',
      ({ registrations: [one] }) => one && resolve(one.registrationId),
    ),
  )
  await devtools.send('ServiceWorker.enable')
  const target = { origin: vigie.url, registrationId: await registered }
  const [worker] = context.serviceWorkers()
  const shown = () =>
    worker.evaluate('registration.getNotifications().then((all) => all.map((one) => one.title).sort())')
  // Chromium forgets a notification that is listed while it is on its way to the screen, so wait for both to arrive.
  await worker.evaluate(`{
    const show = registration.showNotification.bind(registration)
    self.arrived = 0
    registration.showNotification = (...args) => show(...args).then(() => void self.arrived++)
  }`)
  for (const data of [JSON.stringify(service.received[1]), 'unreadable'])
    await devtools.send('ServiceWorker.deliverPushMessage', { ...target, data })
  await expect.poll(() => worker.evaluate('arrived')).toBe(2)
  await expect.poll(shown).toEqual(['<b>Sessions</b>', 'Vigie'])
  await button(page, 'Turn off').tap()
  await expect.poll(async () => (await vigie.call('GET /api/channels')).devices).toEqual([])
  await worker.evaluate(`registration.getNotifications({ tag: '${id}' }).then(([notification]) => {
    dispatchEvent(Object.assign(new NotificationEvent('notificationclick', { notification }), { waitUntil() {} }))
  })`)
  await page.waitForURL(`**/tasks/${id}`)
  expect(await page.evaluate(() => caches.keys())).toEqual([])

  const tabs = page.getByRole('navigation', { name: 'Sections' }).getByRole('link')
  await expect
    .poll(async () => (await tabs.allTextContents()).map((name) => name.trim()))
    .toEqual(['Conversation', 'Needs you 1', 'Tasks', 'Calendar'])
  for (const [index, words] of ['Launch', 'Which store?', 'Finished', 'Nothing is due'].entries()) {
    await tabs.nth(index).tap()
    await expectText(page.getByRole('main'), words)
    expect(await page.title()).toMatch(/^\(1\) /)
    expect((await tabs.nth(index).boundingBox()).height).toBeGreaterThanOrEqual(44)
  }

  await page.goto(`${vigie.url}/tasks/${id}/terminal`)
  await expectText(page.getByRole('main'), 'Control: human')
  for (const key of ['Esc', 'Tab', 'Shift+Tab', 'Left', 'Down', 'Up', 'Right', 'Ctrl']) await button(page, key).tap()
  await page.keyboard.type('aa')
  await expect.poll(() => vigie.screen(id)).toMatch(/\^\[\s+\^\[\[Z\^\[\[D\^\[\[B\^\[\[A\^\[\[C\^Aa/)
})
