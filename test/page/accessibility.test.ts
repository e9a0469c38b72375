import type { Locator, Page } from 'playwright-core'
import { expect, test } from 'vitest'
import { openPage } from '../support/browser.ts'
import {
  button,
  confirm,
  expectSoundAtBothSizes,
  expectText,
  finishing,
  inbox,
  launchAsking,
  lineOf,
  unfold,
} from '../support/page.ts'
import { startVigie } from '../support/vigie.ts'

const DAY_MS = 86_400_000

test('on every page, at both sizes and in both themes, axe finds nothing and nothing overflows', async () => {
  const vigie = await startVigie({ config: { publicUrl: 'https://vigie.example' } })
  const page = await openPage(vigie)
  const check = (state: string) => expectSoundAtBothSizes(page, state)
  async function visit(path: string, words: string) {
    await page.evaluate((path) => history.pushState(null, '', path), path)
    await expectText(page.getByRole('main'), words)
  }
  await page.getByRole('textbox', { name: 'Prompt' }).waitFor()
  await check('first run')

  const steps = 'vigie report steps "[x] Read" "[>] Write" Test'
  const dueIn = (days: number) => new Date(Date.now() + days * DAY_MS).toISOString()
  const { id } = await vigie.launch({ title: 'Rounding', prompt: `${steps}; ${finishing('a.txt')}`, dueAt: dueIn(-1) })
  await vigie.launch({
    title: 'Moved on',
    prompt: 'vigie report ask "Keep it?"; vigie report milestone Found',
    dueAt: dueIn(1),
  })
  await launchAsking(
    vigie,
    `Sessions ${'x'.repeat(90)}`,
    '"Which store?" --choice PostgreSQL --choice Redis --default Redis',
  )
  await vigie.ask(id, 'merge')
  await inbox(page).getByText('Settled in the last 24 h').click()
  await unfold(page, 'Sessions')
  const line = await unfold(page, 'Rounding')
  await expectText(line, 'Verified')
  await page.getByRole('combobox', { name: 'Agent' }).selectOption('claude')
  await button(page, 'Options').click()
  await check('home, unfolded')
  await button(line, 'Merge').click()
  await check('confirmation')
  await confirm(page, 'Cancel')

  await vigie.call('POST /api/feedback', { text: 'The totals are hard to read' })
  await vigie.call('POST /api/invitations', { name: 'Guest' })
  for (const [path, words] of [
    ['/inbox', 'Which store?'],
    ['/tasks/', 'Rounding'],
    [`/tasks/${id}/diff`, 'a.txt'],
    [`/tasks/${id}/terminal`, 'From Vigie'],
    ['/tasks/unknown', 'There is no task'],
    ['/nowhere', 'There is no such page'],
    ['/calendar', 'Overdue'],
    ['/feedback', 'hard to read'],
    ['/settings/notifications', 'Nothing has been sent yet'],
    ['/settings/people', 'Guest'],
    ['/settings/repositories', 'Forget'],
  ]) {
    await visit(path, words)
    await check(path)
  }
  for (const [path, words, opener] of [
    [`/tasks/${id}`, 'Activity', 'Full journal'],
    ['/charts', '1 ask settled', 'Figures'],
    ['/settings', 'Profile', 'Show the link'],
  ]) {
    await visit(path, words)
    await page.getByText(opener, { exact: true }).click()
    await check(path)
  }
})

/** Presses Tab until the focus is there, and checks that it can be seen. */
async function tabTo(page: Page, target: Locator) {
  await target.waitFor()
  const isFocused = () => target.evaluate((element) => element.matches(':focus-visible'))
  for (let presses = 0; presses < 60 && !(await isFocused()); presses++) await page.keyboard.press('Tab')
  expect(await isFocused()).toBe(true)
}

test('a task is launched, answered, reviewed and merged with the keyboard alone', async () => {
  const vigie = await startVigie()
  const page = await openPage(vigie)
  const { keyboard } = page
  async function press(target: Locator) {
    await tabTo(page, target)
    await expect.poll(() => target.getAttribute('aria-disabled')).toBeNull()
    await keyboard.press('Enter')
  }

  await press(page.getByRole('link', { name: 'Skip to the content' }))
  await tabTo(page, page.getByRole('textbox', { name: 'Prompt' }))
  await keyboard.type('# Greet')
  await keyboard.press('Shift+Enter')
  await keyboard.insertText(`vigie report ask Language? --choice English --choice French; read; ${finishing('a.txt')}`)
  await keyboard.press('Enter')
  const line = lineOf(page, 'Greet')
  await line.waitFor()
  for (const key of ['Escape', 'j', 'Enter']) await keyboard.press(key)
  await press(button(line, 'French'))
  const [{ id }] = (await vigie.call('GET /api/tasks')).items
  await vigie.ask(id, 'merge')
  await expectText(line, 'Verified')

  await press(line.getByRole('link', { name: 'View diff' }))
  await tabTo(page, button(page, 'Comment on line 1'))
  await press(page.getByRole('link', { name: 'Needs you 1' }))
  await press(button(line, 'Merge'))
  await press(button(page.getByRole('alertdialog'), 'Merge'))
  await vigie.until(id, { label: 'done' })
  expect((await vigie.journal(id)).map(({ text }) => text)).toContain('“Language?” was answered in Vigie: French')
})
