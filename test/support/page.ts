import type { BrowserContextOptions, Locator, Page } from 'playwright-core'
import { expect, onTestFinished } from 'vitest'
import { openBrowser } from './browser.ts'
import type { Vigie } from './vigie.ts'

/**
 * Opens `path` by the printed link, in a browser that closes with the test. An uncaught error in any of its tabs, or
 * a breach of the content security policy, fails the test.
 */
export async function openPage(
  { url, token }: { url: string; token: string },
  path = '/',
  options: BrowserContextOptions = {},
): Promise<Page> {
  const browser = await openBrowser()
  const faults: string[] = []
  onTestFinished(async () => {
    await browser.close()
    expect(faults).toEqual([])
  })
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options })
  context.setDefaultTimeout(45_000)
  context.on('weberror', (fault) => faults.push(String(fault.error())))
  context.on('console', (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()))
  const page = await context.newPage()
  await page.goto(`${url}${path}?token=${token}`)
  return page
}

export function inbox(page: Page): Locator {
  return page.getByRole('region', { name: 'Needs you' })
}

/** The inbox's line for a task. It stays, marked "Settled", while the pointer or the focus is in the inbox. */
export function lineOf(page: Page, title: string): Locator {
  return inbox(page).locator('li.line').filter({ hasText: title })
}

export function button(within: Page | Locator, name: string): Locator {
  return within.getByRole('button', { name, exact: true })
}

export async function unfold(page: Page, title: string): Promise<Locator> {
  const line = lineOf(page, title)
  await line.getByRole('button', { expanded: false }).click()
  return line
}

export function confirm(page: Page, verb: string): Promise<void> {
  return button(page.getByRole('alertdialog'), verb).click()
}

export async function expectText(locator: Locator, text: string): Promise<void> {
  await expect.poll(() => locator.innerText()).toContain(text)
}

/** A script for the `shell` agent that commits a file and finishes. */
export function finishing(file: string): string {
  return `echo 1 > ${file} && git add . && git commit -qm "Write ${file}" && vigie report finish "Wrote ${file}."`
}

/** Launches a task whose agent runs `vigie report ask` with these arguments, and waits for the ask. */
export async function launchAsking(vigie: Vigie, title: string, args: string) {
  const { id } = await vigie.launch({ title, prompt: `vigie report ask ${args}` })
  const { asks } = await vigie.until(id, { label: 'needs_you' })
  return { id, ask: asks[0] }
}
