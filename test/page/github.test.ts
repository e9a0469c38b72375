import { expect, onTestFinished, test } from 'vitest'
import { openPage } from '../support/browser.ts'
import { startGitHub } from '../support/github/index.ts'
import { button, confirm, expectSoundAtBothSizes, expectText, finishing } from '../support/page.ts'
import { scratchFolder } from '../support/scratch.ts'
import { startVigie } from '../support/vigie.ts'

const APP = 'acme/app'

async function startOnGitHub(options = {}) {
  const github = await startGitHub(scratchFolder())
  onTestFinished(github.close)
  const vigie = await startVigie({ config: { github: github.settings, timings: { prsEvery: '1s' } }, env: github.env })
  github.host(vigie.repo, APP, options)
  return { github, vigie }
}

test('a PR shows its checks, its conflicts and when it was last checked, and closing it says where', async () => {
  const { github, vigie } = await startOnGitHub()
  const { id } = await vigie.launch({ title: 'Fix rounding', prompt: finishing('a.txt') })
  await vigie.ask(id, 'merge')
  const [{ number, url, title }] = github.prs(APP)
  const page = await openPage(vigie, `/tasks/${id}`)
  const prs = page.getByRole('region', { name: 'Pull requests' })
  expect(await prs.getByRole('link', { name: `#${number} ${title}` }).getAttribute('href')).toBe(url)
  await expectText(page.getByRole('region', { name: 'Activity' }), `Opened PR #${number}`)

  github.setCheck(APP, number, { name: 'test', conclusion: 'failure' })
  github.commit(APP, 'main', 'a.txt', 'theirs')
  await expectText(prs, 'Checks fail')
  await expectText(prs, 'Conflicts')
  github.fail('outage')
  await expectText(prs, 'not checked since')
  await expectSoundAtBothSizes(page, 'pr')
  github.fail(null)
  await expect.poll(() => prs.innerText()).not.toContain('not checked since')

  await button(page, 'Close PR unmerged').click()
  await expectText(page.getByRole('alertdialog'), `Close PR #${number} on GitHub`)
  await confirm(page, 'Close PR unmerged')
  await expectText(prs, 'Closed')
  expect(github.prs(APP)).toMatchObject([{ state: 'closed' }])
})

test('a PR in the merge queue is not shown as merged', async () => {
  const { github, vigie } = await startOnGitHub({ mergeQueue: true })
  const { id } = await vigie.launch({ prompt: finishing('a.txt') })
  const page = await openPage(vigie, `/tasks/${id}`)
  const prs = page.getByRole('region', { name: 'Pull requests' })
  await button(page, 'Merge').click()
  await confirm(page, 'Merge')
  await expectText(prs, 'In the merge queue')
  github.runQueue(APP)
  await expectText(prs, 'Merged')
})

test('an issue’s number launches a task that links to it', async () => {
  const { github, vigie } = await startOnGitHub()
  const { number, url } = github.addIssue(APP, { title: 'Totals are off', body: 'By a cent' })
  const page = await openPage(vigie)
  await page.getByPlaceholder('GitHub issue’s URL or number').fill(`#${number}`)
  await page.getByRole('combobox', { name: 'Agent' }).selectOption('claude')
  await button(page, 'Launch').click()
  await page.getByRole('main').getByRole('link', { name: 'Totals are off' }).click()
  const details = page.getByRole('region', { name: 'Details' })
  expect(await details.getByRole('link', { name: `#${number}` }).getAttribute('href')).toBe(url)
  await expectText(details, 'Reports merges and deployments')
})
