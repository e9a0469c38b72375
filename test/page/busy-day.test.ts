import { expect, test } from 'vitest'
import { openPage } from '../support/browser.ts'
import { card, chatOf, use } from '../support/chat.ts'
import { registerGoal } from '../support/goals.ts'
import { startManagedVigie } from '../support/manager.ts'
import { underMovedClock } from '../support/moved-clock.ts'
import { button, expectText, inbox, launchAsking, lineOf } from '../support/page.ts'

const [HOUR_MS, DAY_MS] = [3_600_000, 86_400_000]

test('of 25 tasks, the 7 that need the person show whole, yesterday’s card is shut, and the charts count the day', async () => {
  const { vigie } = await startManagedVigie()
  const clock = await underMovedClock(vigie)
  await chatOf(vigie).turn('Tidy up', use('propose_tasks', card({ Tidy: 'true' })), { say: 'Here is a card.' })
  await vigie.call('POST /api/manager', { action: 'pause' })
  clock.skip(DAY_MS)

  const asking = await Promise.all(
    Array.from({ length: 7 }, (_, index) =>
      vigie.launch({
        title: `Asking ${index}`,
        prompt: `vigie report ask "Question ${index}: ${'why, '.repeat(40)}?"`,
      }),
    ),
  )
  const goal = await registerGoal(vigie)
  const spender = await vigie.call('POST /api/tasks', {
    goal: goal.id,
    title: 'Spender',
    agent: 'claude',
    prompt: vigie.model.script([{ say: 'Hello.' }]),
  })
  for (let index = 0; index < 17; index++)
    await vigie.launch({ title: `Waiting ${index}`, prompt: 'true', dependsOn: [asking[0].id] })
  const asks = await Promise.all(asking.map(({ id }) => vigie.ask(id, 'question')))

  const page = await openPage(vigie)
  await page.clock.setFixedTime(clock.now())
  await page.reload()
  const cards = page.getByRole('complementary', { name: 'Tasks' }).getByRole('listitem')
  await expect.poll(() => cards.count()).toBe(25)
  const thread = page.getByRole('log', { name: 'Conversation' })
  await expectText(thread, 'Waits in the inbox')
  expect(await button(thread, 'Launch 1 task').count()).toBe(0)
  await expectText(inbox(page), 'Since yesterday')
  /** How much of each is on screen, whatever clips it. */
  const shares = () =>
    inbox(page)
      .locator('li.line, li.line .line-action button')
      .evaluateAll(
        (elements) =>
          new Promise((resolve) => {
            const observer = new IntersectionObserver((seen) =>
              resolve(seen.map((one) => one.intersectionRatio > 0.99)),
            )
            for (const element of elements) observer.observe(element)
          }),
      )
  expect(await shares()).toEqual(Array(14).fill(true))
  expect((await thread.boundingBox()).height).toBeGreaterThan(200)
  await expect.poll(() => page.title()).toBe('(8) Vigie')

  const pointedAt = lineOf(page, 'Asking 3')
  await pointedAt.hover()
  const place = await pointedAt.boundingBox()
  const late = await launchAsking(vigie, 'Late', 'Why?')
  await expectText(inbox(page), '1 more once the pointer leaves')
  expect(await pointedAt.boundingBox()).toEqual(place)
  await vigie.answer(late.ask, 'Because')
  await page.mouse.move(0, 0)

  await page.getByRole('combobox', { name: 'Filter by goal' }).selectOption({ label: 'Greet' })
  await expect.poll(() => cards.allInnerTexts()).toEqual([expect.stringContaining('Spender')])

  await expect.poll(async () => (await vigie.task(spender.id)).tokens).toBeGreaterThan(0)
  await vigie.call('POST /api/manager', { action: 'off' })
  await page.getByRole('textbox', { name: 'Prompt' }).waitFor()
  await expect.poll(shares).toEqual(Array(14).fill(true))

  clock.skip(HOUR_MS / 4)
  await vigie.answer(asks[1], 'Because')
  const { tokens } = await vigie.task(spender.id)
  const { week } = await vigie.call('GET /api/manager')
  const { days, goals, waits } = await vigie.call('GET /api/stats', { days: 3 })
  const spentOn = (spender: string) => days.findIndex((day) => day.tokens[spender] > 0)
  expect(spentOn('tasks')).toBe(spentOn('manager') + 1)
  expect(days[spentOn('tasks')].tokens).toEqual({ tasks: tokens, manager: 0 })
  expect(days[spentOn('manager')]).toMatchObject({ tokens: { manager: week.tokens }, turns: { total: 1, idle: 0 } })
  expect(goals).toEqual([{ id: goal.id, title: 'Greet', tokens: { tasks: tokens, manager: 0 } }])
  expect(waits.longestMs).toBeGreaterThan(HOUR_MS / 4)
  await page.getByRole('link', { name: 'Charts' }).click()
  await expectText(
    page.getByRole('region', { name: 'Tokens by day' }),
    `${(tokens + week.tokens).toLocaleString('en')} in all`,
  )
  await expectText(page.getByRole('region', { name: 'Tokens by goal' }), 'Greet')
})
