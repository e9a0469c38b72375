import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core'
import { expect, onTestFinished } from 'vitest'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome']
const ON_MACOS = [
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
]
const QUIET = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--no-pings']

function findBrowser(): string {
  const chosen = process.env.VIGIE_TEST_BROWSER
  if (chosen && !existsSync(chosen)) throw new Error(`VIGIE_TEST_BROWSER names ${chosen}, which does not exist.`)
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean)
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)))
  const found = chosen || [...onPath, ...ON_MACOS, chromium.executablePath()].find((path) => existsSync(path))
  if (found) return found
  throw new Error('No Chromium was found: run "npx playwright-core install chromium", or set VIGIE_TEST_BROWSER.')
}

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
