import { expect, test } from 'vitest'
import { openPage } from '../support/browser.ts'
import { registerGoal } from '../support/goals.ts'
import { button, confirm, expectSoundAtBothSizes, expectText, unfold } from '../support/page.ts'
import { script } from '../support/shell-tasks.ts'
import { startVigie } from '../support/vigie.ts'

test('a goal is followed, steered and merged from its page', async () => {
  const vigie = await startVigie()
  const other = await registerGoal(vigie, { title: 'Wave' })
  const goal = await registerGoal(vigie, { outOfScope: ['Farewells'] })
  const text = await goal.add('Write the text', [script.commit('text'), script.finish])
  const style = await goal.add('Style it', [script.awaits('go'), script.commit('style'), script.finish])
  await goal.add('Join them', [script.commit('joined'), script.finish], [text.id, style.id])

  const page = await openPage(vigie, `/tasks/${text.id}`)
  await page.getByRole('main').getByRole('link', { name: 'Greet', exact: true }).click()
  await expectText(page.getByRole('region', { name: 'Acceptance criteria' }), 'It says hello')
  const graph = page.getByRole('region', { name: 'Task graph' })
  const node = (title: string) => graph.getByRole('link', { name: title })
  await expectText(node('Write the text'), 'Integrated')
  await expectText(node('Join them'), 'Not integrated')
  expect(await node('Join them').getAttribute('title')).toContain('After Write the text, Style it')
  expect(await graph.locator('.graph-arrow').count()).toBe(2)
  const [first, second, last] = await Promise.all(
    ['Write the text', 'Style it', 'Join them'].map((title) => node(title).boundingBox()),
  )
  expect(second.x).toBe(first.x)
  expect(last.x).toBeGreaterThan(first.x + first.width)

  await button(page, 'Pause').click()
  await goal.until({ execution: 'paused' })
  await button(page, 'Resume').click()
  await page.getByLabel('Note for the work log').fill('Keep it short')
  await button(page, 'Add note').click()
  await expectText(page.getByRole('region', { name: 'Work log' }).getByRole('list'), 'Keep it short')

  await vigie.tell(style.id, 'go')
  await goal.until({ counts: { done: 3 } })
  await expect.poll(() => graph.getByText('Integrated', { exact: true }).count()).toBe(3)
  await goal.complete()
  await page.getByRole('link', { name: /^Needs you/ }).click()
  await (await unfold(page, 'Greet')).getByRole('link', { name: 'Open goal' }).click()
  await expectText(page.getByRole('region', { name: 'Pull request' }), goal.branch)
  await page.getByText('Changes', { exact: true }).click()
  await page.getByRole('heading', { name: 'joined' }).waitFor()
  await expectSoundAtBothSizes(page, 'a goal that awaits its merge')
  await button(page, 'Merge').click()
  await confirm(page, 'Merge')
  await expectText(page.locator('.task-state'), 'Completed')

  await page.getByRole('link', { name: 'Goals', exact: true }).click()
  await expectText(page.getByRole('region', { name: 'Ended' }), 'Greet')
  await page.getByRole('main').getByRole('link', { name: 'Wave' }).click()
  await button(page, 'Abort').click()
  expect(await button(page.getByRole('alertdialog'), 'Abort').getAttribute('aria-disabled')).toBe('true')
  await page.getByLabel('Reason').fill('Not needed')
  await confirm(page, 'Abort')
  await expectText(page.locator('.task-state'), 'Not needed')
  expect(await other.read()).toMatchObject({ execution: 'aborted' })
})
