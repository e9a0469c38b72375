import { expect, test } from 'vitest'
import { openPage } from '../support/browser.ts'
import { button, expectText, inbox, launchAsking, lineOf } from '../support/page.ts'
import { startVigie } from '../support/vigie.ts'

test('the page says when it is stale, and catches up after a restart', async () => {
  const vigie = await startVigie()
  const { id } = await launchAsking(
    vigie,
    'Outlives',
    '"Before?"; read -r; vigie report milestone On; vigie report ask "Meanwhile?"',
  )
  const page = await openPage(vigie)
  await expectText(lineOf(page, 'Outlives'), 'Before?')
  await vigie.kill()
  await page.getByText('Not live since').waitFor()
  await expectText(inbox(page), 'Before?')
  vigie.keys(id, 'Enter')
  await expect.poll(async () => (await vigie.screen(id)).match(/This report was kept/g)).toHaveLength(2)

  await vigie.start()
  await expectText(lineOf(page, 'Outlives'), 'Meanwhile?')
  await page.getByText('Not live since').waitFor({ state: 'detached' })
})

test('without its cookie, the page says how to get a new link', async () => {
  const vigie = await startVigie()
  const page = await openPage(vigie)
  await page.getByRole('textbox', { name: 'Prompt' }).waitFor()
  await page.context().clearCookies()
  await vigie.kill()
  await vigie.start()
  await expectText(
    page.getByRole('main'),
    'Run vigie in a terminal for a new link, or ask an owner of this workspace for one.',
  )
  await page.reload()
  await expectText(page.locator('body'), 'run `vigie` for a link')
})

test('the terminal opens in its own tab, takes keys, shows asks, and comes back after a restart', async () => {
  const vigie = await startVigie()
  const { id } = await launchAsking(
    vigie,
    'Shell',
    '"Go on?" --choice Onward --choice Halt; read -r word; echo "got-$word"',
  )
  const page = await openPage(vigie, `/tasks/${id}`)
  const opened = page.context().waitForEvent('page')
  await page.getByRole('link', { name: 'Open terminal' }).click()
  const tab = await opened
  const screen = tab.getByRole('main')
  await expectText(screen, 'Asked as')
  await expectText(tab.getByRole('banner'), 'You have control')
  await tab.keyboard.type('héllo\n')
  await expectText(screen, 'got-héllo')

  const width = () => Number(vigie.tmuxRun('display', '-p', '-t', `=vigie-${id}:`, '#{window_width}'))
  const wide = width()
  await tab.setViewportSize({ width: 800, height: 700 })
  await expect.poll(width).toBeLessThan(wide)

  await tab.keyboard.press('Shift+F6')
  await tab.keyboard.press('Tab')
  await tab.keyboard.press('Tab')
  expect(await tab.locator(':focus').innerText()).toContain('Onward')
  await button(tab, 'Onward').click()
  await expect.poll(() => vigie.heard(id)).toContain('Onward')

  await vigie.kill()
  await tab.getByText('Not connected').waitFor()
  await vigie.start()
  await tab.getByText('Not connected').waitFor({ state: 'detached' })
  await screen.click()
  await tab.keyboard.type('again\n')
  await expect.poll(() => vigie.heard(id)).toContain('again')

  await vigie.call('POST /api/tasks/{id}/stop', { id })
  await expectText(screen, 'This task has no session')
})
