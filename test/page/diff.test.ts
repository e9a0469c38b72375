import type { Page } from 'playwright-core'
import { expect, test } from 'vitest'
import { openPage } from '../support/browser.ts'
import { commitFile } from '../support/git.ts'
import { button, expectSoundAtBothSizes, expectText, finishing, unfold } from '../support/page.ts'
import { startVigie } from '../support/vigie.ts'

function fileOf(page: Page, path: string) {
  return page.getByRole('listitem').filter({ has: page.getByRole('heading', { name: path }) })
}

test('comments on lines outlive a reload and a refusal, and request changes as one message', async () => {
  const files = { 'cart.js': 'const tax = 0\nconst total = 1\nexport { total }\n', 'old.md': 'Kept as it is\n' }
  const vigie = await startVigie({ repo: { files }, config: { limits: { messageBytes: '1KiB' } } })
  const edits = `printf 'const tax = 0\\nconst total = 2\\nexport { total }\\n' > cart.js; git mv old.md new.md; printf '\\0' > logo.png`
  const { id } = await vigie.launch({ title: 'Rounding', prompt: `${edits}; ${finishing('a.txt')}` })
  await vigie.ask(id, 'merge')
  const page = await openPage(vigie)
  await (await unfold(page, 'Rounding')).getByRole('link', { name: 'View diff' }).click()
  const main = page.getByRole('main')
  await expectText(main, '4 files')
  await expectText(fileOf(page, 'logo.png'), 'This is a binary file.')
  await expectText(fileOf(page, 'old.md → new.md'), 'No line has changed.')

  const cart = fileOf(page, 'cart.js')
  await expectText(cart, 'const total = 2')
  await page.getByRole('list', { name: 'Files' }).getByRole('button', { name: 'cart.js' }).click()
  for (const key of ['Tab', 'ArrowDown', 'Enter']) await page.keyboard.press(key)
  await page.keyboard.type('Keep this')
  for (const key of ['Enter', 'ArrowDown', 'Enter']) await page.keyboard.press(key)
  await page.keyboard.type('Why two?')
  for (const key of ['Escape', 'ArrowDown', 'Enter', 'Escape']) await page.keyboard.press(key)
  expect(await cart.getByRole('textbox').count()).toBe(2)
  await expectText(main, 'sending requests changes')
  await expectSoundAtBothSizes(page, 'diff')

  const closing = page.getByRole('textbox', { name: 'A closing word' })
  await closing.fill('x'.repeat(2000))
  await button(main, 'Send 2 comments').click()
  await main.getByRole('alert').waitFor()
  await page.reload()
  expect(await cart.getByRole('textbox', { name: 'Comment on line 2' }).inputValue()).toBe('Why two?')
  await closing.fill('Nearly there')
  await button(main, 'Send 2 comments').click()
  await expectText(main, 'Sent 2 comments')
  await expect
    .poll(() => vigie.heard(id))
    .toContain('cart.js, removed line 2: Keep this\n- cart.js:2: Why two?\nNearly there')
  expect((await vigie.task(id)).can).toContain('amend')
  await page.reload()
  await expectText(cart, 'const total = 2')
  expect(await cart.getByRole('textbox').count()).toBe(0)
})

test('a moved head is announced, and a comment never lands on other code', async () => {
  const vigie = await startVigie({ config: { timings: { idleAfter: '1s' } } })
  const { id } = await vigie.launch({ prompt: finishing('a.txt') })
  await vigie.ask(id, 'merge')
  const page = await openPage(vigie, `/tasks/${id}/diff`)
  const main = page.getByRole('main')
  await button(main, 'Comment on line 1').click()
  await page.keyboard.type('Too small')
  const head = commitFile((await vigie.task(id)).worktree, 'a.txt', 'Something else\n')
  await vigie.tell(id, 'look again')
  await expectText(main, `The branch has moved to ${head.slice(0, 8)}`)
  expect(await main.innerText()).not.toContain('Something else')

  await button(main, 'Show the latest').click()
  await expectText(fileOf(page, 'a.txt'), 'Something else')
  const outdated = page.getByRole('region', { name: 'Comments on lines that have since changed' })
  expect(await outdated.getByRole('textbox').inputValue()).toBe('Too small')
  await expectSoundAtBothSizes(page, 'outdated')
  await button(main, 'Send 1 comment').click()
  await expect.poll(() => vigie.heard(id)).toContain('where the line read: 1) Too small')
})

test('of hundreds of files, only those near the screen have their lines drawn', async () => {
  const vigie = await startVigie()
  const { id } = await vigie.launch({
    prompt: `for n in {100..399}; do seq 60 > file-$n.txt; done; ${finishing('a.txt')}`,
  })
  await vigie.ask(id, 'merge')
  const page = await openPage(vigie, `/tasks/${id}/diff`)
  await button(fileOf(page, 'file-100.txt'), 'Comment on line 60').waitFor()
  await page.getByText('Files 301').click()
  await page.getByRole('list', { name: 'Files' }).getByText('file-399.txt').click()
  const last = fileOf(page, 'file-399.txt')
  await button(last, 'Comment on line 60').waitFor()
  expect(await page.locator('table').count()).toBeLessThan(15)
  await last.getByRole('button', { expanded: true }).click()
  expect(await last.locator('table').count()).toBe(0)
})
