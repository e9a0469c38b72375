import type { Page } from 'playwright-core'
import { expect, test } from 'vitest'
import { type Catalogue, templatesOf } from '../../src/client/words.ts'
import { french } from '../../src/languages/fr/index.ts'
import { japanese } from '../../src/languages/ja/index.ts'
import { english } from '../../src/rules/text/en/index.ts'
import { english as pageEnglish } from '../../src/web/text/en/index.ts'
import { french as pageFrench } from '../../src/web/text/fr/index.ts'
import { japanese as pageJapanese } from '../../src/web/text/ja/index.ts'
import { openPage } from '../support/browser.ts'
import { registerGoal } from '../support/goals.ts'
import { button, expectText, finishing, launchAsking, resize } from '../support/page.ts'
import { startVigie } from '../support/vigie.ts'

const TITLE = '{{base}} $t(verb_allow) $&'

/** The stretches of English, between placeholders, that the translation does not have too. */
function englishPhrases(...pairs: [source: Catalogue, translation: Catalogue][]) {
  const translated = pairs.flatMap(([, translation]) => templatesOf(translation).map(([, words]) => words)).join('\n')
  return pairs.flatMap(([source, translation]) => {
    const paths = new Map(templatesOf(translation))
    return templatesOf(source)
      .flatMap(([path, words]) => (paths.has(path.replace(/_one$/, '')) ? words.split(/\{\{\w+\}\}|`.*?`/) : []))
      .map((phrase) => phrase.trim())
      .filter((phrase) => /[A-Z][a-z]{2}|[a-z]{3} [a-z]{2}/.test(phrase) && !translated.includes(phrase))
  })
}

/** All that is shown or read out, but for what Vigie sent to an agent, which is English. */
function wordsOn(page: Page) {
  return page.evaluate(() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT)
    const found = [document.title]
    while (texts.nextNode()) found.push(texts.currentNode.textContent ?? '')
    for (const name of ['aria-label', 'title', 'placeholder'])
      for (const element of document.querySelectorAll(`[${name}]`)) found.push(element.getAttribute(name) ?? '')
    return found.filter((words) => !words.startsWith('Your work is certified')).join('\n')
  })
}

test('the page follows the browser, then the person’s choice, with no English left and nothing overflowing', async () => {
  const vigie = await startVigie()
  const dueAt = new Date(Date.now() + 86_400_000).toISOString()
  const { id } = await vigie.launch({ title: TITLE, prompt: finishing('a.txt'), dueAt })
  await launchAsking(vigie, 'Sessions', '"SQL ?" --choice PostgreSQL --choice Redis --default Redis')
  await vigie.ask(id, 'merge')
  const goal = await registerGoal(vigie)
  const page = await openPage(vigie, '/', { locale: 'fr-CA' })

  async function tour(language: string, own: typeof pageFrench | typeof pageJapanese, server: Catalogue) {
    const phrases = englishPhrases([pageEnglish, own], [english, server])
    expect(phrases).toEqual(expect.arrayContaining(['Needs you', 'Certified: merge']))
    expect(await page.locator('html').getAttribute('lang')).toBe(language)
    for (const [path, words] of [
      ['/', TITLE],
      [`/tasks/${id}`, own.task.activity],
      [`/tasks/${id}/diff`, 'a.txt'],
      ['/tasks/unknown', 'vigie tasks'],
      [`/goals/${goal.id}`, own.goal.log],
      ['/calendar', TITLE],
      ['/charts', own.charts.tokens.none],
      ['/feedback', own.feedback.none.open.title],
      ['/settings/notifications', own.notifications.noneYet],
      ['/settings/people', own.people.invite],
      ['/settings', own.settings.profile],
    ]) {
      await page.evaluate((path) => history.pushState(null, '', path), path)
      await expectText(page.getByRole('main'), words)
      const shown = await wordsOn(page)
      const isLeft = (phrase: string) =>
        shown
          .split(phrase)
          .slice(1)
          .some((after) => !/^\p{Ll}/u.test(after))
      expect.soft(phrases.filter(isLeft), `${language} ${path}`).toEqual([])
      for (const size of [
        { width: 390, height: 844 },
        { width: 1440, height: 900 },
      ]) {
        await resize(page, size)
        const overflowing = await page
          .locator('html, .page-scroll, .dock')
          .evaluateAll((boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className))
        expect.soft(overflowing, `${language} ${path} ${size.width}`).toEqual([])
      }
    }
  }

  await tour('fr', pageFrench, french)
  await page.getByText('日本語').click()
  await button(page, '保存').waitFor()
  await tour('ja', pageJapanese, japanese)
  await page.evaluate(() => history.pushState(null, '', '/tasks/unknown/terminal'))
  await expectText(page.getByRole('main'), 'タスク unknown はありません')
})

test('in every box, the Enter of an input method sends nothing, and its Escape keeps a comment open', async () => {
  const vigie = await startVigie()
  const { id } = await vigie.launch({ title: 'Rounding', prompt: finishing('a.txt') })
  const asking = await launchAsking(vigie, 'Sessions', '"Which store?"')
  await vigie.ask(id, 'merge')
  const page = await openPage(vigie, `/tasks/${asking.id}`)
  const browser = await page.context().newCDPSession(page)
  await page.evaluate(() =>
    addEventListener(
      'submit',
      (event) => {
        event.preventDefault()
        event.stopPropagation()
        document.body.dataset.submits = String(Number(document.body.dataset.submits ?? 0) + 1)
      },
      { capture: true },
    ),
  )
  const submits = async () => Number((await page.locator('body').getAttribute('data-submits')) ?? 0)

  for (const [path, name, opener] of [
    [`/tasks/${asking.id}`, 'Answer'],
    [`/tasks/${asking.id}`, 'Message to the agent'],
    ['/feedback', 'Your feedback'],
    [`/tasks/${id}/diff`, 'Comment on line 1', 'Comment on line 1'],
    [`/tasks/${id}/diff`, 'A closing word'],
  ]) {
    await page.evaluate((path) => location.pathname === path || history.pushState(null, '', path), path)
    if (opener) await button(page, opener).click()
    const box = page.getByRole('textbox', { name, exact: true })
    await box.focus()
    const before = await submits()
    await browser.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 })
    await browser.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 13 })
    await browser.send('Input.insertText', { text: '日本' })
    // Safari's order: the composition has ended by the time its key arrives.
    for (const key of ['Enter', 'Escape'])
      await browser.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key, windowsVirtualKeyCode: 229 })
    expect([await submits(), await box.inputValue()], name).toEqual([before, '日本'])
    await page.keyboard.press('Enter')
    expect(await submits(), name).toBe(before + 1)
  }
})
