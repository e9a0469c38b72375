import type { Page } from 'playwright-core'
import { expect, test } from 'vitest'
import { openPage } from './support/browser.ts'
import { git } from './support/git.ts'
import { button, confirm, expectText, inbox, lineOf, unfold } from './support/page.ts'
import { startVigie, type Vigie } from './support/vigie.ts'

const TITLE = 'Greet the user'
const COMMAND = 'echo bonjour > hello.txt && git add . && git commit -qm Greet'

async function launchFromPage() {
  const vigie = await startVigie({
    config: { defaultAgent: 'claude' },
    repo: { files: { '.vigie.yaml': 'verify: grep -q bonjour hello.txt' } },
  })
  const cue = vigie.model.script([
    { plan: '# Add a greeting\n\n1. Write the file' },
    { question: 'Which language?', choices: ['English', 'French'] },
    { shell: COMMAND, needsApproval: true },
    { tool: 'finish', input: { summary: 'Added a French greeting' } },
  ])
  const page = await openPage(vigie)
  await page.getByRole('textbox', { name: 'Prompt' }).fill(`${TITLE}\n${cue}`)
  await page.getByLabel('Plan first').check()
  await button(page, 'Launch').click()
  await expectText(lineOf(page, TITLE), 'Add a greeting')
  const [{ id }] = (await vigie.call('GET /api/tasks')).items
  return { vigie, page, id }
}

/** The inbox holds still while the pointer or the focus is in it. */
async function lookAway(page: Page) {
  await page.getByRole('textbox', { name: 'Prompt' }).click()
}

async function expectOneLine(page: Page, saying: string) {
  await lookAway(page)
  await expectText(lineOf(page, TITLE), saying)
  expect(await inbox(page).locator('li.line').count()).toBe(1)
}

async function mergeAndSeeDone(vigie: Vigie, page: Page, id: string) {
  await expectOneLine(page, 'Certified: merge 1 commit into main')
  await button(lineOf(page, TITLE), 'Merge').click()
  await confirm(page, 'Merge')
  await vigie.until(id, { label: 'done', certificate: { verified: true } })
  await lookAway(page)
  await expectText(inbox(page), 'Nothing needs you')
  await page.goto(`${vigie.url}/tasks/${id}`)
  await expectText(page.getByRole('main'), 'Done')
  await expectText(page.getByRole('main'), 'Merged into main')
  expect(git(vigie.repo, 'show', 'main:hello.txt')).toBe('bonjour')
  expect(vigie.model.timesHeard('"Which language?"="French"')).toBe(1)
}

async function channels(vigie: Vigie) {
  return (await vigie.call('GET /api/inbox')).settled.map(({ kind, ending }) => `${kind} ${ending.channel}`).reverse()
}

test('a Claude Code task goes from launch to merge, answered on the page', async () => {
  const { vigie, page, id } = await launchFromPage()
  await button(lineOf(page, TITLE), 'Approve').click()

  await expectOneLine(page, 'Which language?')
  await (await unfold(page, TITLE)).getByRole('button', { name: /French/ }).click()

  await expectOneLine(page, COMMAND)
  await button(lineOf(page, TITLE), 'Allow').click()

  await mergeAndSeeDone(vigie, page, id)
  expect(await channels(vigie)).toEqual(['plan card', 'question card', 'permission card', 'merge card'])
})

test('a Claude Code task goes from launch to merge, answered in its terminal', async () => {
  const { vigie, page, id } = await launchFromPage()
  const terminal = await page.context().newPage()
  await terminal.goto(`${vigie.url}/tasks/${id}/terminal`)

  /** Claude Code ignores keys for a moment after a dialog opens, so the key is pressed until the dialog goes. */
  async function answerInTerminal(dialog: string, key: string) {
    await expectText(terminal.locator('.xterm-rows'), dialog)
    await terminal.locator('.xterm').click()
    const isStillThere = async () => {
      const isThere = (await vigie.screen(id)).includes(dialog)
      if (isThere) await terminal.keyboard.press(key)
      return isThere
    }
    await expect.poll(isStillThere, { interval: 1000 }).toBe(false)
  }

  await answerInTerminal('Would you like to proceed?', '2')
  await expectOneLine(page, 'Which language?')
  await answerInTerminal('2. French', '2')
  await expectOneLine(page, COMMAND)
  await answerInTerminal('Do you want to proceed?', '1')

  await mergeAndSeeDone(vigie, page, id)
  expect(await channels(vigie)).toEqual(['plan terminal', 'question terminal', 'permission terminal', 'merge card'])
})
