import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openPage } from '../support/browser.ts'
import { commitFile, git } from '../support/git.ts'
import {
  button,
  confirm,
  expectSoundAtBothSizes,
  expectText,
  finishing,
  inbox,
  launchAsking,
  lineOf,
  unfold,
} from '../support/page.ts'
import { startVigie } from '../support/vigie.ts'

test('a choice reaches the agent, and its line goes', async () => {
  const vigie = await startVigie()
  const { id } = await launchAsking(vigie, 'Sessions', '"Which store?" --choice PostgreSQL --choice Redis')
  const page = await openPage(vigie)
  await button(inbox(page), 'Choose').click()
  await button(inbox(page), 'Redis').click()
  await expect.poll(() => vigie.heard(id)).toContain('Redis')
  await page.mouse.move(0, 0)
  await expectText(inbox(page), 'Nothing needs you')
  await expect.poll(() => page.title()).toBe('Vigie')
})

test('j, k and Enter are enough to answer', async () => {
  const vigie = await startVigie()
  await launchAsking(vigie, 'One', '"First?"')
  const { id } = await launchAsking(vigie, 'Two', '"Second?"')
  await launchAsking(vigie, 'Three', '"Third?"')
  const page = await openPage(vigie)
  await lineOf(page, 'Three').waitFor()
  for (const key of ['j', 'j', 'j', 'k', 'Enter', 'Tab']) await page.keyboard.press(key)
  await page.keyboard.type('just kidding')
  await page.keyboard.press('Enter')
  await expect.poll(() => vigie.heard(id)).toContain('just kidding')
  await expectText(lineOf(page, 'Two'), 'Settled')
  await page.keyboard.press('Escape')
  await page.keyboard.press('Escape')
  await lineOf(page, 'Two').waitFor({ state: 'detached' })
})

test('a stale or late answer is refused, and what was typed stays', async () => {
  const vigie = await startVigie()
  const { id } = await launchAsking(
    vigie,
    'Dates',
    '"Monday?" --key day; read -r; vigie report ask "Friday?" --key day',
  )
  const page = await openPage(vigie)
  const line = await unfold(page, 'Dates')
  const reply = line.getByRole('textbox')
  /** Keeps the answer in the network until something else has happened. */
  const answerAfter = async (meanwhile: () => Promise<unknown>) => {
    await page.route('**/answer', (route) => meanwhile().then(() => route.continue()), { times: 1 })
    await button(line, 'Answer').click()
  }

  await reply.fill('Yes, that day')
  await answerAfter(() => vigie.tell(id, 'go').then(() => vigie.until(id, { asks: [{ title: 'Friday?' }] })))
  await expectText(line.getByRole('alert'), 'read it again')
  await expectText(line, 'Friday?')
  expect(await reply.inputValue()).toBe('Yes, that day')

  await answerAfter(async () => vigie.answer(await vigie.ask(id, 'question'), 'No'))
  await expectText(line.getByRole('alert'), 'already answered')
  await page.mouse.move(0, 0)
  await expectText(line, 'Settled')
  expect(await reply.inputValue()).toBe('Yes, that day')
})

test('a merge shows its certificate, and is bound to the head that was on screen at the click', async () => {
  // A command agent's turn is over, and its new commit certified, once it has been silent for this long.
  const vigie = await startVigie({ config: { timings: { idleAfter: '1s' } } })
  const { id } = await vigie.launch({ title: 'Rounding', prompt: finishing('a.txt') })
  const seen = await vigie.ask(id, 'merge')
  const page = await openPage(vigie)
  const line = await unfold(page, 'Rounding')
  await expectText(line, 'The worktree is clean.')
  await button(line, 'Close PR unmerged').click()
  await confirm(page, 'Cancel')

  await button(line, 'Merge').click()
  const head = commitFile((await vigie.task(id)).worktree, 'late.txt', 'late')
  await vigie.tell(id, 'look again')
  await expectText(line, `Certified: merge 2 commits into main (${head.slice(0, 8)})`)
  expect((await vigie.ask(id, 'merge')).version).toBeGreaterThan(seen.version)
  await confirm(page, 'Merge')
  await expectText(line.getByRole('alert'), 'read it again')
  expect(git(vigie.repo, 'ls-tree', '--name-only', 'main')).toBe('README.md')

  await button(line, 'Merge').click()
  await confirm(page, 'Merge')
  await vigie.until(id, { label: 'done' })
})

test('a line never moves under the pointer', async () => {
  const vigie = await startVigie()
  const above = await launchAsking(vigie, 'Above', '"First?"')
  await launchAsking(vigie, 'Aimed at', '"Second?"')
  const page = await openPage(vigie)
  const target = button(lineOf(page, 'Aimed at'), 'Reply')
  await target.hover()
  const place = await target.boundingBox()

  await vigie.answer(above.ask, 'Yes')
  await expectText(lineOf(page, 'Above'), 'Settled')
  expect(await target.boundingBox()).toEqual(place)
  await launchAsking(vigie, 'More urgent', '"Stuck" --blocker')
  await lineOf(page, 'More urgent').waitFor()
  expect(await target.boundingBox()).toEqual(place)

  await page.mouse.move(0, 0)
  await expect.poll(() => inbox(page).locator('li.line strong').allInnerTexts()).toEqual(['More urgent', 'Aimed at'])
})

test('an ask that closed by itself says why, and can be reopened', async () => {
  const vigie = await startVigie()
  const { id } = await vigie.launch({
    title: 'Docs',
    prompt: 'vigie report ask "Keep it?"; vigie report milestone Found',
  })
  await vigie.until(id, { milestone: { text: 'Found' } })
  const page = await openPage(vigie)
  await inbox(page).getByText('Settled in the last 24 h').click()
  await expectText(inbox(page), 'the agent moved on')
  await button(inbox(page), 'Reopen').click()
  await vigie.ask(id, 'question')
  await page.mouse.move(0, 0)
  await expectText(lineOf(page, 'Docs'), 'Keep it?')
})

test('Allow is on a folded line only beside the whole command', async () => {
  const vigie = await startVigie()
  const long = `touch ${'a'.repeat(130)}\ntouch hidden`
  const cue = vigie.model.script([
    { shell: 'touch short', needsApproval: true },
    { shell: long, needsApproval: true },
    { say: 'Done.' },
  ])
  await vigie.launch({ agent: 'claude', title: 'Touch', prompt: cue })
  const page = await openPage(vigie)
  const line = lineOf(page, 'Touch')
  await expectText(line, 'touch short')
  await button(line, 'Allow').click()
  await button(line, 'Review').waitFor()
  expect(await button(line, 'Allow').count()).toBe(0)
  await button(line, 'Review').click()
  await expectText(line, long)
  await button(line, 'Allow').waitFor()
})

test('a held deployment is allowed only beside its whole command, and a reason never allows', async () => {
  const vigie = await startVigie({
    config: { guard: 'hold' },
    repo: { files: { '.vigie.yaml': 'guarded:\n  deploy: [echo ship]\n' } },
  })
  const long = 'echo ship\necho hidden'
  const launch = (title: string, shell: string) =>
    vigie.launch({ agent: 'claude', title, prompt: vigie.model.script([{ shell }, { say: 'Waiting.' }]) })
  const { id } = await launch('Long', long)
  await launch('Short', 'echo ship now')
  const page = await openPage(vigie)
  await expectText(lineOf(page, 'Short'), 'echo ship now')
  await button(lineOf(page, 'Short'), 'Allow').waitFor()
  const line = lineOf(page, 'Long')
  await button(line, 'Review').waitFor()
  expect(await button(line, 'Allow').count()).toBe(0)
  await button(line, 'Review').click()
  await expectText(line, long)
  await expectSoundAtBothSizes(page, 'deploy')

  await line.getByRole('textbox').fill('allow')
  await button(line, 'Deny with a reason').click()
  await vigie.until(id, { messages: [{ text: expect.stringContaining('Do not run this') }] })
})

test('words in the terminal that name no choice are noted on the ask', async () => {
  const vigie = await startVigie()
  const prompt = vigie.model.script([
    { tool: 'ask', input: { question: 'Which store?', choices: ['PostgreSQL', 'Redis'] } },
    { say: 'Asked.' },
  ])
  const { id } = await vigie.launch({ agent: 'claude', title: 'Sessions', prompt })
  await vigie.ask(id, 'question')
  await expect.poll(() => vigie.screen(id)).toContain('Asked.')
  const page = await openPage(vigie)
  await vigie.type(id, 'Let me think about it')
  await expectText(lineOf(page, 'Sessions'), 'You wrote in the terminal at')
  await expectText(await unfold(page, 'Sessions'), 'You wrote in the terminal at')
})

test('an ask says why its last answer did not take effect', async () => {
  const vigie = await startVigie()
  const { id } = await vigie.launch({ title: 'Rounding', prompt: finishing('a.txt') })
  const ask = await vigie.ask(id, 'merge')
  writeFileSync(join(vigie.repo, 'a.txt'), 'Uncommitted work\n')
  await expect(vigie.answer(ask, 'merge')).rejects.toMatchObject({ code: 'merge_refused' })
  const { problem } = await vigie.ask(id, 'merge')
  const page = await openPage(vigie)
  const shown = String(problem).replaceAll('`', '')
  await expectText(lineOf(page, 'Rounding').getByRole('alert'), shown)
  await expectText((await unfold(page, 'Rounding')).getByRole('alert'), shown)
})
