import type { Page } from 'playwright-core'
import { expect, onTestFinished, test } from 'vitest'
import { openPage } from '../support/browser.ts'
import { button, confirm, expectText, finishing, inbox, launchAsking, lineOf, unfold } from '../support/page.ts'
import { startVigie } from '../support/vigie.ts'

const MARKUP = '<img src=x id=injected><b id=injected>bold</b>'

/** Every control of a page, by its words. */
function controls(page: Page) {
  return page
    .getByRole('main')
    .locator('button:not([aria-expanded]), textarea, select, a.button')
    .evaluateAll((found) => found.map((one) => one.getAttribute('aria-label') ?? one.textContent.trim()))
}

test('a viewer is invited, reads, and leaves feedback; as a member they act under their own name', async () => {
  const vigie = await startVigie()
  const dueAt = new Date(Date.now() - 60_000).toISOString()
  const merging = await vigie.launch({ title: `Rounding ${MARKUP}`, prompt: finishing('a.txt'), dueAt })
  const asking = await launchAsking(vigie, 'Sessions', `'Which? ${MARKUP}' --choice '${MARKUP}' --choice Redis`)
  await vigie.ask(merging.id, 'merge')

  const owner = await openPage(vigie, '/settings')
  await owner.getByRole('textbox', { name: 'Name' }).fill('Owner')
  await owner.keyboard.press('Enter')
  await expectText(owner.getByRole('main'), 'Saved.')
  await owner.getByRole('link', { name: 'People' }).click()
  await button(owner, 'Make a link').waitFor()
  await owner.getByRole('textbox', { name: 'Name' }).fill(`Guest ${MARKUP}`)
  await button(owner, 'Make a link').click()
  const guest = await owner.context().browser().newPage()
  onTestFinished(() => guest.close())
  await guest.goto(await owner.getByRole('textbox', { name: 'Link for Guest' }).inputValue())
  await button(guest, 'Join').click()

  await expectText(await unfold(guest, 'Sessions'), `Choices: ${MARKUP} · Redis`)
  await expectText(lineOf(guest, 'Rounding'), 'Owner')
  expect(await controls(guest)).toEqual(['Open task', 'View'])
  await button(guest, 'Feedback').click()
  await guest.keyboard.insertText(`Totals ${MARKUP}`)
  await guest.keyboard.press('Enter')
  await expectText(guest.getByRole('dialog'), 'on the list as #1')
  for (const [path, words, expected] of [
    [`/tasks/${merging.id}`, 'Owner has control', ['View diff']],
    [`/tasks/${merging.id}/diff`, '@@', [`Rounding ${MARKUP}`]],
    [`/tasks/${merging.id}/terminal`, 'A viewer cannot open a terminal', []],
    ['/calendar', `Rounding ${MARKUP}`, ['Add to your calendar', 'Previous month', 'Today', 'Next month']],
    ['/feedback', `Totals ${MARKUP}`, ['Your feedback', 'Send']],
    ['/settings/people', `Guest ${MARKUP}`, []],
    ['/settings/repositories', vigie.repo, []],
  ] as const) {
    await guest.goto(`${vigie.url}${path}`)
    await expectText(guest.getByRole('main'), words)
    expect(await controls(guest), path).toEqual(expected)
    expect(await guest.locator('#injected').count(), path).toBe(0)
  }

  const manageGuest = () => button(owner.getByRole('listitem').filter({ hasText: 'Guest' }), 'Manage').click()
  await manageGuest()
  await owner.getByRole('dialog').getByRole('combobox', { name: 'Role' }).selectOption('member')
  await owner.getByRole('textbox', { name: 'Slack member ID' }).fill('U012AB3CD')
  await button(owner, 'Save').click()
  await expectText(owner.getByRole('main'), 'Member · Slack U012AB3CD')
  await button(guest, 'Forget').waitFor()
  await guest.getByRole('link', { name: 'Needs you', exact: true }).click()
  await expectText(inbox(guest), 'Nothing needs you')
  await guest.getByRole('radio', { name: 'Everyone’s' }).check()
  await button(await unfold(guest, 'Sessions'), MARKUP).click()
  await expect.poll(() => vigie.heard(asking.id)).toContain(MARKUP)
  await guest.goto(`${vigie.url}/tasks/${asking.id}`)
  await button(guest, 'Abandon').click()
  await confirm(guest, 'Abandon')
  await vigie.until(asking.id, { why: `Abandoned by Guest ${MARKUP}` })

  await manageGuest()
  await button(owner, 'Revoke access').click()
  await confirm(owner, 'Revoke access')
  await guest.getByText('This page is not signed in').waitFor()
  await owner.goto(`${vigie.url}/tasks/${asking.id}`)
  await expectText(
    owner.getByRole('region', { name: 'Activity' }),
    `was answered in Vigie: ${MARKUP} · Guest ${MARKUP}`,
  )
  expect(await owner.locator('#injected').count()).toBe(0)

  await owner.goto(`${vigie.url}/feedback`)
  await button(owner, 'Launch a task').click()
  const prompt = owner.getByRole('textbox', { name: 'Prompt' })
  expect(await prompt.inputValue()).toMatch(/^Address feedback #1,.*\n> Totals <img.*resolve_feedback with id 1\.$/s)
  await prompt.fill('true')
  await button(owner, 'Launch').click()
  await expectText(owner.getByRole('dialog'), 'Launched true')
  await owner.keyboard.press('Escape')
  await button(owner, 'Handled').click()
  await expectText(owner.getByRole('main'), 'No open feedback')
  await owner.getByRole('radio', { name: 'Handled' }).check()
  await button(owner, 'Put back').waitFor()

  await owner.goto(`${vigie.url}/settings`)
  await owner.getByRole('radio', { name: 'Dark' }).check()
  await button(owner, 'Renew token').click()
  await Promise.all([owner.waitForEvent('load'), confirm(owner, 'Renew token')])
  await expectText(owner.getByRole('main'), 'You are an owner.')
  expect(await owner.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe('rgb(14, 14, 16)')
  await expect(vigie.call('GET /api/me')).rejects.toMatchObject({ status: 401 })
})
