import { setTimeout } from 'node:timers/promises'
import { chromium } from 'playwright-core'
import { findBrowser, QUIET } from '../../test/support/find-browser.mjs'
import { cpuMs, median, percentile, rounded, spread } from '../lib/figures.mjs'
import { fleet, writeNextLine } from '../lib/fleet.mjs'

/** What about 25 busy agents write, then the load of the other measures. */
const LINES_A_SECOND = [20, 200]
const WATCH_MS = 20_000
const KEY_EVERY_MS = 150
const LOADS = 3
/** The baseline: as much to scroll and a field to type in, with no script. */
const BARE_PAGE = `<textarea aria-label="Prompt"></textarea>
<div class="column-list" data-state="active" style="width: 340px; height: 800px; overflow: auto">
${'<p>The title of a task<br>and what it is doing</p>'.repeat(200)}</div>`

/** Runs in the page: scrolls the task column, and times each frame and each key until it is painted. */
function watchFrames(durationMs) {
  const [framesMs, keysMs] = [[], []]
  const column = document.querySelector('.column-list[data-state="active"]')
  addEventListener('keydown', ({ timeStamp }) =>
    requestAnimationFrame(() => window.setTimeout(() => keysMs.push(performance.now() - timeStamp))),
  )
  return new Promise((resolve) => {
    const endsAt = performance.now() + durationMs
    let last = performance.now()
    requestAnimationFrame(function frame() {
      const now = performance.now()
      framesMs.push(now - last)
      last = now
      column.scrollTop = (column.scrollTop + 12) % Math.max(column.scrollHeight - column.clientHeight, 1)
      if (now < endsAt) requestAnimationFrame(frame)
      else resolve({ framesMs, keysMs })
    })
  })
}

async function timeLoad(page, url) {
  const startedAt = performance.now()
  await page.goto(url)
  await page.locator('.card').first().waitFor()
  return performance.now() - startedAt
}

async function useWhileSessionsWrite(page, { sessions, vigie }, linesASecond) {
  await page.getByRole('textbox', { name: 'Prompt' }).focus()
  const devtools = await page.context().newCDPSession(page)
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' })
  let count = 0
  const writer = setInterval(() => writeNextLine(sessions[count++ % sessions.length]), 1000 / linesASecond)
  const [cpuBefore, endsAt] = [cpuMs(vigie.child.pid), performance.now() + WATCH_MS]
  try {
    const watched = page.evaluate(watchFrames, WATCH_MS)
    while (performance.now() < endsAt) await Promise.all([page.keyboard.press('a'), setTimeout(KEY_EVERY_MS)])
    const cpuPercent = (100 * (cpuMs(vigie.child.pid) - cpuBefore)) / WATCH_MS
    const { metrics } = await devtools.send('Performance.getMetrics')
    const pagePercent = (100_000 * metrics.find(({ name }) => name === 'TaskDuration').value) / WATCH_MS
    return { ...(await watched), cpuPercent, pagePercent, rate: (1000 * count) / WATCH_MS }
  } finally {
    clearInterval(writer)
    // The next use counts from zero.
    await devtools.detach()
  }
}

async function useAtEachPace(page, running) {
  const uses = []
  for (const linesASecond of LINES_A_SECOND) uses.push(await useWhileSessionsWrite(page, running, linesASecond))
  return uses
}

function rowsOf({ framesMs, keysMs, cpuPercent, pagePercent, rate }, bare) {
  const timed = (measure, timesMs, bareTimesMs, limitMs) => ({
    measure: `${measure}, p50 / p95 / p99`,
    value: spread(timesMs),
    baseline: spread(bareTimesMs),
    target: `p95 ≤ ${limitMs} ms`,
    isMet: percentile(timesMs, 95) <= limitMs,
  })
  return [
    timed(`Frame while scrolling them, at ${rounded(rate)} lines/s`, framesMs, bare.framesMs, 34),
    timed('Key → painted meanwhile', keysMs, bare.keysMs, 100),
    {
      measure: 'CPU meanwhile: the page’s main thread, the server',
      value: `${rounded(pagePercent)}%, ${rounded(cpuPercent)}% of a core`,
      baseline: `${rounded(bare.pagePercent)}%, ${rounded(bare.cpuPercent)}%`,
    },
  ]
}

export async function smoothness() {
  const running = await fleet(1)
  const browser = await chromium.launch({ executablePath: findBrowser(), args: QUIET })
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } })
    await page.setContent(BARE_PAGE)
    const bare = await useAtEachPace(page, running)
    const loadsMs = []
    while (loadsMs.length < LOADS)
      loadsMs.push(await timeLoad(page, `${running.vigie.url}/?token=${running.vigie.token}`))
    const uses = await useAtEachPace(page, running)
    return [
      { measure: 'Page opened → tasks shown, 1,000 tasks', value: `${rounded(median(loadsMs))} ms` },
      ...uses.flatMap((use, index) => rowsOf(use, bare[index])),
    ]
  } finally {
    await browser.close()
  }
}
