import { AxeBuilder } from '@axe-core/playwright'
import type { Locator, Page } from 'playwright-core'
import { expect } from 'vitest'
import type { Vigie } from './vigie.ts'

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

/** A theme changes nothing but colours, so the second needs only the rules about them. */
const AXE_OPTIONS = {
  light: { resultTypes: ['violations'], rules: { 'target-size': { enabled: true } } },
  dark: { resultTypes: ['violations'], runOnly: ['color-contrast', 'link-in-text-block'] },
}

/** Axe finds nothing in either theme, and nothing overflows. */
async function expectSound(page: Page, state: string) {
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme })
    // Loading axe costs more than running it, so it is loaded once a document.
    const axeSource = (await page.evaluate(() => 'axe' in window)) ? ';' : undefined
    // The legacy mode saves opening a second tab, and only differs for frames, which the page does not have.
    const { violations } = await new AxeBuilder({ page, axeSource })
      .setLegacyMode()
      .options(AXE_OPTIONS[colorScheme])
      .analyze()
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))
    expect.soft(found, `${state}, ${colorScheme}`).toEqual([])
  }
  const overflowing = await page
    .locator('html, .page-scroll, .dock, dialog')
    .evaluateAll((boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className))
  expect.soft(overflowing, state).toEqual([])
}

/** The page hears of a new size only with its next frame, and until then keeps the other size's parts. */
export async function resize(page: Page, size: { width: number; height: number }) {
  await page.setViewportSize(size)
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))))
}

export async function expectSoundAtBothSizes(page: Page, state: string) {
  for (const size of [
    { width: 390, height: 844 },
    { width: 1440, height: 900 },
  ]) {
    await resize(page, size)
    await expectSound(page, `${state}, ${size.width} px`)
  }
}
