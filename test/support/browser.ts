import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core'
import { expect, onTestFinished } from 'vitest'
import { findBrowser, QUIET } from './find-browser.mjs'

let launched: Promise<Browser> | undefined

/** One headless Chromium for all the tests of a worker. It ends when its pipe to this process closes. */
function sharedBrowser(): Promise<Browser> {
  launched ??= chromium.launch({ executablePath: findBrowser(), args: QUIET, handleSIGTERM: false })
  return launched
}

/**
 * Opens `path` by the printed link, in a context of its own that closes with the test. An uncaught error in any of its tabs, or
 * a breach of the content security policy, fails the test.
 */
export async function openPage(
  { url, token }: { url: string; token: string },
  path = '/',
  options: BrowserContextOptions = {},
): Promise<Page> {
  const browser = await sharedBrowser()
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options })
  const faults: string[] = []
  onTestFinished(async () => {
    await context.close()
    expect(faults).toEqual([])
  })
  context.setDefaultTimeout(45_000)
  context.on('weberror', (fault) => faults.push(String(fault.error())))
  context.on('console', (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()))
  const page = await context.newPage()
  await page.goto(`${url}${path}?token=${token}`)
  return page
}
