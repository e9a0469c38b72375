import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core'
import { expect, onTestFinished } from 'vitest'
import { findBrowser, QUIET } from './find-browser.mjs'

/** A headless Chromium, which the caller closes. */
function openBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath: findBrowser(), args: QUIET })
}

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
