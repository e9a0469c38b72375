import { test } from 'vitest'
import { openPage } from '../support/browser.ts'
import { button, confirm, expectSound, expectText, finishing, inbox, launchAsking, unfold } from '../support/page.ts'
import { startVigie } from '../support/vigie.ts'

test.each([
  { width: 1440, height: 900 },
  { width: 390, height: 844 },
])('at $width px, axe finds nothing in either theme and nothing overflows', async (viewport) => {
  const vigie = await startVigie()
  const page = await openPage(vigie, '/', { viewport })
  await page.getByRole('textbox', { name: 'Prompt' }).waitFor()
  await expectSound(page, 'first run')
  await button(page, 'Feedback').click()
  await expectSound(page, 'repositories')
  await page.keyboard.press('Escape')

  const steps = 'vigie report steps "[x] Read" "[>] Write" Test'
  const { id } = await vigie.launch({ title: 'Rounding', prompt: `${steps}; ${finishing('a.txt')}` })
  await vigie.ask(id, 'merge')
  await vigie.launch({ title: 'Moved on', prompt: 'vigie report ask "Keep it?"; vigie report milestone Found' })
  await launchAsking(
    vigie,
    `Sessions ${'x'.repeat(90)}`,
    '"Which store?" --choice PostgreSQL --choice Redis --default Redis',
  )
  await inbox(page).getByText('Settled in the last 24 h').click()
  await expectSound(page, 'inbox')
  await unfold(page, 'Sessions')
  const line = await unfold(page, 'Rounding')
  await expectText(line, 'Verified')
  await page.getByRole('combobox', { name: 'Agent' }).selectOption('claude')
  await button(page, 'Options').click()
  await expectSound(page, 'inbox, unfolded')
  await button(line, 'Merge').click()
  await expectSound(page, 'confirmation')
  await confirm(page, 'Cancel')

  await page.goto(`${vigie.url}/tasks/`)
  await page.getByRole('list', { name: 'Needs you' }).waitFor()
  await expectSound(page, 'task column')
  await page.goto(`${vigie.url}/tasks/${id}`)
  await page.getByText('Full journal').click()
  await expectSound(page, 'task')
  await page.goto(`${vigie.url}/tasks/${id}/terminal`)
  await expectText(page.getByRole('main'), 'From Vigie')
  await expectSound(page, 'terminal')
  await page.goto(`${vigie.url}/tasks/unknown`)
  await expectText(page.getByRole('alert'), 'There is no task')
  await expectSound(page, 'unknown task')
})
