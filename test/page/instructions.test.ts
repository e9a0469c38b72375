import { expect, test } from 'vitest'
import { openPage } from '../support/browser.ts'
import { button, expectSoundAtBothSizes, expectText, finishing } from '../support/page.ts'
import { startVigie } from '../support/vigie.ts'

test('an amendment says what it supersedes before it is sent, and is followed until it is applied', async () => {
  const vigie = await startVigie({
    config: { agents: { echo: { command: ['sh', '-c', 'echo "$VIGIE_PROMPT"; cat'] } } },
  })
  const { id } = await vigie.launch({ agent: 'echo', prompt: 'Fix the rounding' })
  await vigie.until(id, { session: 'running' })
  await vigie.call('POST /api/tasks/{id}/stop', { id })
  await vigie.until(id, { session: 'closed' })
  const page = await openPage(vigie, `/tasks/${id}`)
  const main = page.getByRole('main')
  const message = page.getByRole('textbox', { name: 'Message to the agent' })
  const amendments = page.getByRole('region', { name: 'Amendments' }).getByRole('listitem')

  await message.fill('Round down')
  await button(main, 'Amend').click()
  await expectText(main, 'Amendment 1: Pending')
  await message.fill('Round to the nearest cent')
  await expectText(main, 'Amend will supersede amendment 1: “Round down”')
  await main.getByText('Checkpoints').click()
  await expectText(main, 'Attempt 1')
  await expectSoundAtBothSizes(page, 'amendment')
  await button(main, 'Amend').click()
  await expectText(amendments.first(), 'Superseded')
  await expectText(page.getByRole('region', { name: 'Activity' }), 'Amendment 1 superseded')

  await button(main, 'Resume').click()
  await expect.poll(() => vigie.screen(id)).toContain('Round to the nearest cent')
  await expectText(amendments.last(), 'Applied')
  expect(await vigie.screen(id)).not.toContain('Round down')
})

test('once it is too late to amend, the words stay and the way forward is Request changes', async () => {
  const vigie = await startVigie()
  const { id } = await vigie.launch({ prompt: `read -r; ${finishing('a.txt')}` })
  const page = await openPage(vigie, `/tasks/${id}`)
  const main = page.getByRole('main')
  await page.getByRole('textbox', { name: 'Message to the agent' }).fill('Add a test')
  await button(main, 'Amend').waitFor()
  await vigie.tell(id, 'go')
  await expectText(main, 'It is too late to amend')
  expect(await button(main, 'Amend').count()).toBe(0)
  await button(main, 'Request changes').click()
  await expect.poll(() => vigie.heard(id)).toContain('Add a test')
})

test('subtasks are added and followed from their parent, which passes a reply to the one that waits', async () => {
  const vigie = await startVigie({ config: { timings: { idleAfter: '1s' } } })
  const { id } = await vigie.launch({ title: 'Move sessions', prompt: 'true' })
  await vigie.until(id, { label: 'idle' })
  const page = await openPage(vigie, `/tasks/${id}`)
  const main = page.getByRole('main')
  const subtasks = page.getByRole('region', { name: 'Subtasks' })
  await main.getByText('Add a subtask').click()
  await page.getByRole('textbox', { name: 'The subtask’s prompt' }).fill('vigie report ask "Which store?"')
  await button(main, 'Launch').click()
  await expectText(subtasks, 'Needs you · Which store?')
  await expectText(page.getByRole('list', { name: 'Needs you' }), 'Subtask of Move sessions')
  const heights = await page.locator('.card > a').evaluateAll((cards) => cards.map((card) => card.clientHeight))
  expect(new Set(heights).size).toBe(1)
  const [first] = (await vigie.task(id)).subtasks
  const second = await vigie.launch({ parent: id, title: 'Migrate', prompt: 'vigie report ask "When?"' })
  const when = await vigie.ask(second.id, 'question')

  const message = page.getByRole('textbox', { name: 'Message to the agent' })
  await message.fill('Take your time')
  await message.press('Enter')
  await expectText(main.getByRole('alert'), 'several asks wait')
  await expectSoundAtBothSizes(page, 'subtasks')
  await button(main, 'Send to this task itself').click()
  await expect.poll(() => vigie.heard(id)).toContain('Take your time')

  await vigie.answer(when, 'Monday')
  await vigie.until(id, { label: 'idle' })
  await message.fill('Redis')
  await message.press('Enter')
  await expectText(main.getByRole('status'), 'Your message answered the question of the subtask')
  await expect.poll(() => vigie.heard(first.id)).toContain('Redis')
  await main.getByRole('status').getByRole('link', { name: first.title }).click()
  await page.getByRole('region', { name: 'Details' }).getByRole('link', { name: 'Move sessions' }).click()
  await subtasks.waitFor()
})
