import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { openPage } from '../support/browser.ts'
import { makeRepo } from '../support/git.ts'
import { button, confirm, expectText, launchAsking, unfold } from '../support/page.ts'
import { startVigie } from '../support/vigie.ts'

test('a task’s page gives its files, and takes messages and requests for changes', async () => {
  const vigie = await startVigie()
  const prompt =
    'echo one > a.md; echo two > b.md; vigie report deliver a.md; vigie report deliver b.md; vigie report finish Compared'
  const { id } = await vigie.launch({ title: 'Research', prompt })
  await vigie.ask(id, 'review')
  const page = await openPage(vigie, `/tasks/${id}`)
  const activity = page.getByRole('region', { name: 'Activity' })
  await expectText(activity, 'Delivered 2 files')
  const download = page.waitForEvent('download')
  await page.getByRole('link', { name: 'b.md' }).click()
  expect(readFileSync(await (await download).path(), 'utf8')).toBe('two\n')

  const message = page.getByRole('textbox', { name: 'Message to the agent' })
  await message.fill('Thank you')
  await message.press('Enter')
  await expect.poll(() => vigie.heard(id)).toContain('Thank you')
  await expectText(activity, 'You to the agent · Sent, unproven')

  await message.fill('Add a third')
  await button(page.locator('form').filter({ has: message }), 'Request changes').click()
  await expect.poll(() => vigie.heard(id)).toContain('Add a third')
  await page.getByText('Full journal').click()
  await expectText(page.getByRole('main'), 'The agent started')
})

test('stopping, abandoning and an unverified accept ask first', async () => {
  const vigie = await startVigie()
  const { id } = await vigie.launch({ title: 'Doomed', prompt: 'true' })
  await vigie.until(id, { session: 'running' })
  const page = await openPage(vigie, `/tasks/${id}`)
  const main = page.getByRole('main')
  await button(main, 'Accept').click()
  await expectText(page.getByRole('alertdialog'), 'unverified')
  await page.keyboard.press('Escape')
  await button(main, 'Stop').click()
  await confirm(page, 'Stop')
  await vigie.until(id, { label: 'session_closed' })

  await main.getByRole('textbox').fill('Never mind')
  await button(main, 'Send').click()
  await button(main, 'Withdraw').click()
  await expectText(main, 'withdrawn by you')
  await button(main, 'Resume').click()
  await vigie.until(id, { session: 'running' })

  await button(main, 'Abandon').click()
  await confirm(page, 'Abandon')
  await page.getByRole('tab', { name: 'Finished' }).click()
  const column = page.getByRole('complementary', { name: 'Tasks' })
  await expectText(column, 'Its session still runs')
  await button(column, 'Stop').click()
  await confirm(page, 'Stop')
  await vigie.until(id, { label: 'abandoned', session: 'closed' })
})

test('the task column searches, and filters by repository', async () => {
  const vigie = await startVigie()
  await vigie.call('POST /api/repos', { path: makeRepo(vigie.folder, { name: 'api' }) })
  await vigie.launch({ title: 'Cache the cart', prompt: 'true' })
  await vigie.launch({ title: 'Cache the tokens', prompt: 'true', repo: 'api' })
  await vigie.launch({ title: 'Rename queues', prompt: 'true', repo: 'api' })
  const page = await openPage(vigie)
  const titles = () => page.locator('.card-title').allTextContents()
  await page.getByRole('searchbox').fill('cache')
  await expect.poll(titles).toEqual(['Cache the tokens', 'Cache the cart'])
  await page.getByLabel('Filter by repository').selectOption('api')
  await expect.poll(titles).toEqual(['Cache the tokens'])
})

test('markup in a title, a question, a choice, a milestone or a plan stays text', async () => {
  const vigie = await startVigie()
  const markup = '<img src=/x.png><b>bold</b>'
  const milestone = `vigie report milestone '${markup}'`
  const { id } = await launchAsking(
    vigie,
    `Title ${markup}`,
    `'Sure ${markup}?' --choice '${markup}' --choice No; read -r; ${milestone}`,
  )
  const plan = `# Heading\n\n${markup}\n\n![picture](${vigie.url}/y.png) [script](javascript:void(0)) [local](/api/tasks) **strong**`
  await vigie.launch({ agent: 'claude', plan: true, title: 'Planned', prompt: vigie.model.script([{ plan }]) })
  const page = await openPage(vigie)
  const injected = page.locator('main img, main b, aside img, aside b')

  const planned = await unfold(page, 'Planned')
  await planned.locator('.markdown strong').waitFor()
  await expectText(planned, markup)
  expect(await planned.locator('.markdown a').allInnerTexts()).toEqual(['picture'])
  const line = await unfold(page, `Title ${markup}`)
  await expectText(line, `Sure ${markup}?`)
  expect(await injected.count()).toBe(0)

  await button(line, markup).click()
  await line.getByRole('link', { name: 'Open task' }).click()
  await vigie.until(id, { milestone: { text: markup } })
  await expectText(page.getByRole('region', { name: 'Latest milestone' }), markup)
  expect(await injected.count()).toBe(0)
})

test('Resume all brings back the lost sessions, and says why the stopped ones stay closed', async () => {
  const vigie = await startVigie({ config: { timings: { closedAfter: '1s', sweepEvery: '1s' } } })
  const [lost, ...stopped] = await Promise.all([1, 2, 3].map(() => vigie.launch({ prompt: 'true' })))
  for (const { id } of [lost, ...stopped]) await vigie.until(id, { session: 'running' })
  for (const { id } of stopped) await vigie.call('POST /api/tasks/{id}/stop', { id })
  vigie.tmuxRun('kill-session', '-t', `=vigie-${lost.id}`)
  const column = (await openPage(vigie)).getByRole('complementary', { name: 'Tasks' })
  await expectText(column, '3 sessions closed')
  await button(column, 'Resume all').click()
  await vigie.until(lost.id, { session: 'running' })
  await expectText(column, '2 sessions closed')
  await expectText(column, 'Resumed 1 lost session. One that was stopped')
})
