import { expect, test } from 'vitest'
import { openPage } from '../support/browser.ts'
import { writeFiles } from '../support/git.ts'
import { button, confirm, expectSoundAtBothSizes, expectText } from '../support/page.ts'
import { depositFiles, sharedSetup, subjects } from '../support/shared-checkout.ts'
import { startVigie } from '../support/vigie.ts'

test('the commit queue shows its tickets and verdicts, and is validated, mended and run from its page', async () => {
  const vigie = await startVigie(sharedSetup('validate: true\nsharedFiles: [CHANGELOG.md]', { 'hero.gd': 'walk()\n' }))
  const { repo } = vigie
  await depositFiles(vigie, repo, { 'map.tscn': 'map', 'tiles.png': 'tiles' })
  await depositFiles(vigie, repo, { 'music.ogg': 'music' })
  const prompt = `echo 'jump()' > hero.gd; vigie report append CHANGELOG.md Jumping --change C-1
vigie report deposit hero.gd -m 'Let the hero jump' --after T-1 --change C-1`
  const { id } = await vigie.launch({ title: 'Add jumping', prompt })
  await vigie.until(id, { tickets: [{ state: 'validating' }] })
  const page = await openPage(vigie)
  await page.getByRole('link', { name: 'Commit queue' }).click()
  const ticket = (name: string) => page.getByRole('listitem', { name })
  await expectText(ticket('T-3'), '+jump()')
  await ticket('T-1').getByText('2 frozen paths').click()
  await expectText(ticket('T-1'), 'tiles.png')
  await button(page, 'Approve').click()
  await vigie.until(id, { tickets: [{ state: 'queued' }] })

  writeFiles(repo, { 'music.ogg': 'changed' })
  await button(page, 'End the day').click()
  await confirm(page, 'End the day')
  await expectText(page.getByRole('main'), 'The wave stopped at T-2')
  await expectText(page.getByRole('region', { name: 'Last waves' }), 'Not reached')
  await expectSoundAtBothSizes(page, 'a stopped wave')

  await button(ticket('T-2'), 'Withdraw').click()
  await confirm(page, 'Withdraw')
  await ticket('T-2').waitFor({ state: 'detached' })
  await button(page, 'End the day').click()
  await confirm(page, 'End the day')
  await expectText(page.getByRole('main'), 'No ticket is queued')
  expect(subjects(repo)).toEqual(['Write map.tscn', 'Let the hero jump', expect.stringMatching(/-2-SHARED$/)])
  await page.getByRole('link', { name: /Add jumping/ }).click()
  await expectText(page.getByRole('region', { name: 'Tickets' }), 'Committed')
  await page.getByText('Diff', { exact: true }).click()
  await expectText(page.getByRole('region', { name: 'Tickets' }), '+jump()')
})
