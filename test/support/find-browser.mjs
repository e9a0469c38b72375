import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome']
const ON_MACOS = [
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
]
export const QUIET = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--no-pings']

export function findBrowser() {
  const chosen = process.env.VIGIE_TEST_BROWSER
  if (chosen && !existsSync(chosen)) throw new Error(`VIGIE_TEST_BROWSER names ${chosen}, which does not exist.`)
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean)
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)))
  const found = chosen || [...onPath, ...ON_MACOS, chromium.executablePath()].find((path) => existsSync(path))
  if (found) return found
  throw new Error('No Chromium was found: run "npx playwright-core install chromium", or set VIGIE_TEST_BROWSER.')
}
