import { expect, test } from 'vitest'
import { openPage } from '../support/browser.ts'
import { startManagedVigie } from '../support/manager.ts'
import { button, expectSoundAtBothSizes, expectText } from '../support/page.ts'

const DRAFT = {
  title: 'Sell gift cards',
  purpose: 'Customers can buy a gift card, and spend it at the checkout.',
  criteria: ['A gift card has a unique code and a balance', 'The checkout takes a code off the total'],
  outOfScope: ['Printed cards'],
  constraints: ['No new dependency'],
  repo: 'app',
}

test('a goal is drafted on a card that shows all its terms, and one click registers it', async () => {
  const { vigie, manager } = await startManagedVigie('claude', { config: { goals: { mainMerge: 'auto' } } })
  const page = await openPage(vigie)
  void manager.next('chat', [{ tool: 'draft_goal', input: DRAFT }], { when: '/make-goal We should sell gift cards' })
  await page.getByRole('textbox', { name: 'Message' }).fill('We should sell gift cards')
  await button(page, 'Make it a goal').click()

  const card = page.getByRole('region', { name: 'Proposal P1' })
  await expectText(card, 'merged without asking')
  for (const term of Object.values(DRAFT).flat()) expect(await card.innerText()).toContain(term)
  await expectSoundAtBothSizes(page, 'a goal’s draft')
  expect((await vigie.call('GET /api/goals')).items).toEqual([])

  await button(card, 'Register the goal').click()
  await expectText(page.getByRole('log', { name: 'Conversation' }), 'Registered the goal “Sell gift cards”')
  expect((await vigie.call('GET /api/goals')).items).toMatchObject([{ title: 'Sell gift cards', target: 'main' }])
})
