import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { openPage } from '../support/browser.ts'
import { makeRepo } from '../support/git.ts'
import { button, expectSoundAtBothSizes, expectText, lineOf } from '../support/page.ts'
import { startVigie, type Vigie } from '../support/vigie.ts'

async function tasksOf(vigie: Vigie) {
  return (await vigie.call('GET /api/tasks')).items
}

test('Enter launches, Shift+Enter breaks the line, and the options reach the task', async () => {
  const vigie = await startVigie()
  const page = await openPage(vigie)
  const prompt = page.getByRole('textbox', { name: 'Prompt' })
  await prompt.fill('echo one')
  await prompt.press('Shift+Enter')
  await prompt.pressSequentially('vigie report ask Ready')
  await prompt.press('Enter')
  await expectText(lineOf(page, 'echo one'), 'Ready')
  await expect.poll(() => page.title()).toBe('(1) Vigie')
  expect(await prompt.inputValue()).toBe('')
  const [first] = await tasksOf(vigie)
  expect((await vigie.task(first.id)).prompt).toBe('echo one\nvigie report ask Ready')

  await prompt.fill('true')
  await button(page, 'Options').click()
  await page.getByLabel('Title').fill('Afterwards')
  await page.getByLabel('Due').fill('2099-01-31T09:00')
  await page.getByLabel('Starts after').selectOption({ label: 'echo one' })
  await button(page, 'Launch').click()
  await expectText(page.getByRole('list', { name: 'Idle' }), 'Waits for “echo one”')
  const dueAt = new Date('2099-01-31T09:00').toISOString()
  expect((await tasksOf(vigie))[0]).toMatchObject({ title: 'Afterwards', label: 'queued', dueAt })
})

test('leave to merge and deploy is off at first, and holds for one launch', async () => {
  const vigie = await startVigie()
  const page = await openPage(vigie)
  const box = page.getByRole('checkbox', { name: 'May merge and deploy without asking' })
  await page.getByRole('textbox', { name: 'Prompt' }).fill('true')
  await button(page, 'Options').click()
  expect(await box.isChecked()).toBe(false)
  await box.check()
  await expectSoundAtBothSizes(page, 'launch')
  await button(page, 'Launch').click()
  await expect.poll(() => box.isChecked()).toBe(false)
  await page.getByRole('main').getByRole('link', { name: 'true' }).click()
  await expectText(page.getByRole('region', { name: 'Details' }), 'May merge and deploy without asking')
  expect(await vigie.task((await tasksOf(vigie))[0].id)).toMatchObject({ mayMergeAndDeploy: true })
})

test('the Enter that confirms an IME candidate sends nothing, and the next sends once', async () => {
  const vigie = await startVigie()
  const page = await openPage(vigie)
  const prompt = page.getByRole('textbox', { name: 'Prompt' })
  await prompt.fill('echo ')
  const browser = await page.context().newCDPSession(page)
  await browser.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 })
  await browser.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 13 })
  await browser.send('Input.insertText', { text: '日本' })
  // Safari's order: the composition has ended by the time its key arrives.
  await browser.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 })
  await prompt.pressSequentially(' after')
  await prompt.press('Enter')
  await prompt.press('Enter')
  await expectText(page.getByRole('form', { name: 'New task' }), 'Launched')
  expect((await tasksOf(vigie)).map(({ title }) => title)).toEqual(['echo 日本 after'])
})

test('a failed launch says why and keeps the prompt, through a reload too', async () => {
  const vigie = await startVigie({ config: { agents: { absent: { command: ['no-such-agent'] } } } })
  const page = await openPage(vigie)
  const prompt = page.getByRole('textbox', { name: 'Prompt' })
  await page.getByRole('combobox', { name: 'Agent' }).selectOption('absent')
  await prompt.fill('A long and careful prompt')
  await prompt.press('Enter')
  await expectText(page.getByRole('alert'), 'no-such-agent')
  expect(await prompt.inputValue()).toBe('A long and careful prompt')
  await page.reload()
  expect(await prompt.inputValue()).toBe('A long and careful prompt')
})

test('full autonomy holds for one launch, and is not remembered', async () => {
  const vigie = await startVigie()
  await vigie.launch({ title: 'First', prompt: 'true' })
  const page = await openPage(vigie)
  const autonomy = page.getByRole('combobox', { name: 'Autonomy' })
  await page.getByRole('combobox', { name: 'Agent' }).selectOption('claude')
  await autonomy.selectOption('full')
  await page.reload()
  expect(await autonomy.inputValue()).toBe('default')

  await autonomy.selectOption('full')
  await page.getByRole('textbox', { name: 'Prompt' }).fill('Wait for the first')
  await button(page, 'Options').click()
  await page.getByLabel('Starts after').selectOption({ label: 'First' })
  await button(page, 'Launch').click()
  await expect.poll(() => autonomy.inputValue()).toBe('default')
  const [{ id }] = await tasksOf(vigie)
  expect(await vigie.task(id)).toMatchObject({ agent: 'claude', autonomy: 'full' })
})

test('a first run adds a repository and adopts the sessions it finds', async () => {
  const vigie = await startVigie()
  await vigie.call('DELETE /api/repos/{name}', { name: 'app' })
  const projects = join(vigie.agents.claude.env.CLAUDE_CONFIG_DIR, 'projects', 'shop')
  mkdirSync(projects, { recursive: true })
  const recording = readFileSync(new URL('../fixtures/claude-code/plan.jsonl', import.meta.url), 'utf8')
  writeFileSync(join(projects, `${/"sessionId":\s*"([^"]+)"/.exec(recording)?.[1]}.jsonl`), recording)
  writeFileSync(join(projects, '00000000-0000-4000-8000-000000000000.jsonl'), 'Not a transcript\n')
  const page = await openPage(vigie)

  await page.getByLabel('Path').fill(join(vigie.folder, 'nowhere'))
  await button(page, 'Add repository').click()
  await expectText(page.getByRole('alert'), 'There is no folder')
  await page.getByLabel('Path').fill(makeRepo(vigie.folder, { name: 'shop' }))
  await button(page, 'Add repository').click()
  expect(await page.getByRole('combobox', { name: 'Repository' }).inputValue()).toBe('shop')

  await expectText(page.getByRole('main'), '2 recent sessions started outside Vigie')
  const named = (await vigie.call('GET /api/adoptable')).items.find(({ title }) => title)
  for (const shown of [named?.title, named?.folder]) await expectText(page.getByRole('main'), String(shown))
  await button(page, 'Adopt all').click()
  await expectText(page.getByRole('dialog'), 'Adopted 1 session.')
  await expectText(page.getByRole('dialog').getByRole('alert'), 'holds no transcript')
  await page.keyboard.press('Escape')
  await page.getByRole('complementary', { name: 'Tasks' }).getByRole('link').click()
  await expectText(page.getByRole('main'), 'Adopted, read only')
})

test('the first page loads one language, and at most 150 kB of gzipped JavaScript', async () => {
  const vigie = await startVigie()
  const page = await openPage(vigie)
  for (const language of ['en', 'fr', 'ja'] as const) {
    await page.goto('about:blank')
    await vigie.call('POST /api/me', { language })
    await page.goto(vigie.url)
    await page.locator('.dock textarea').waitFor()
    const loaded = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name))
    let bytes = 0
    for (const script of loaded.filter((name) => name.endsWith('.js'))) {
      bytes += gzipSync(await (await page.request.get(script)).body()).length
    }
    expect(loaded.flatMap((name) => /assets\/(en|fr|ja)-/.exec(name)?.[1] ?? [])).toEqual([language])
    expect(bytes, language).toBeLessThanOrEqual(150_000)
  }
})
