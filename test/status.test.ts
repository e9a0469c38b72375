import {
  appendFileSync,
  closeSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeLine } from './fixtures/transcripts.ts'
import { underMovedClock } from './support/moved-clock.ts'
import { askColour, claudeSession } from './support/outside-sessions.ts'
import { journalCount, launchScript } from './support/shell-tasks.ts'
import { HOUR, MINUTE } from './support/task-world.ts'
import { startVigie, type Vigie } from './support/vigie.ts'

const { user, reply, call, result } = claudeLine
const MEGABYTE = 1024 * 1024

async function typed(vigie: Vigie, id: string) {
  return (await vigie.journal(id)).filter(({ code }) => code === 'journal_typed').map(({ evidence }) => evidence)
}

test('a parent that is silent for five minutes is working while its sub-agent’s file grows', async () => {
  const vigie = await startVigie({ config: { timings: { sweepEvery: '1s' } } })
  const clock = await underMovedClock(vigie)
  const session = claudeSession(vigie, 'parent', vigie.repo, clock.now)
  session.write(user('Look into it'), reply('m0'))
  const id = await session.adopt()
  for (let minute = 1; minute <= 5; minute++) {
    clock.skip(MINUTE)
    session.writeAsSubagent(reply(`m${minute}`))
    expect((await vigie.until(id, { tokens: 10 + minute * 10 })).label).toBe('working')
  }
  clock.skip(3 * MINUTE)
  await vigie.until(id, { label: 'idle' })
  expect(await journalCount(vigie, id, 'journal_typed')).toBe(1)
})

test('a command agent with a quiet server running takes messages at once, and is idle after three minutes', async () => {
  const vigie = await startVigie()
  const clock = await underMovedClock(vigie)
  const { id } = await launchScript(vigie, 'sleep 300 &')
  await vigie.tell(id, 'Hello')
  await expect.poll(() => vigie.heard(id)).toBe('Hello\n')
  expect((await vigie.task(id)).label).toBe('working')
  clock.skip(4 * MINUTE)
  await vigie.until(id, { label: 'idle' })
})

test('an Esc in the transcript ends the turn, and closes its dialog’s ask', async () => {
  const vigie = await startVigie({ config: { timings: { idleAfter: '1s' } } })
  const session = claudeSession(vigie, 'one')
  session.write(user('Paint it'), askColour)
  const id = await session.adopt()
  const ask = await vigie.ask(id, 'question')
  session.write(user('[Request interrupted by user]'))
  await vigie.until(id, { label: 'idle', asks: [] })
  expect((await vigie.call('GET /api/asks/{id}', { id: ask.id })).ending?.why).toBe('the agent stopped waiting')
})

test('a transcript that is cut, truncated or replaced gives the right state, and nothing is counted twice', async () => {
  const vigie = await startVigie()
  const session = claudeSession(vigie, 'one')
  const opening = session.textOf(user('First'), reply('m1'))
  session.write()
  appendFileSync(session.path, opening)
  const id = await session.adopt()

  const line = Buffer.from(session.textOf(user('日本語で')))
  const midCharacter = line.indexOf('本') + 1
  appendFileSync(
    session.path,
    Buffer.concat([Buffer.from(session.textOf(reply('m2'))), line.subarray(0, midCharacter)]),
  )
  await vigie.until(id, { tokens: 20 })
  appendFileSync(session.path, line.subarray(midCharacter))
  session.write(askColour)
  await vigie.ask(id, 'question')

  truncateSync(session.path, opening.length)
  await vigie.until(id, { asks: [] })
  session.write(reply('m3'))
  await vigie.until(id, { tokens: 30 })

  writeFileSync(`${session.path}.new`, opening + session.textOf(user('Third'), reply('m4')))
  renameSync(`${session.path}.new`, session.path)
  await expect.poll(() => typed(vigie, id)).toEqual(['First', '日本語で', 'Third'])
  expect(await vigie.task(id)).toMatchObject({ tokens: 40, asks: [] })
})

test('600 MB with a line of 20 MB is read in a small heap, while the API answers', async () => {
  const vigie = await startVigie({ env: { NODE_OPTIONS: '--max-old-space-size=128' } })
  const session = claudeSession(vigie, 'huge')
  session.write(user('Read everything'), reply('first'))
  const id = await session.adopt()

  // Grown out of sight, so that the server meets it all at once.
  const aside = join(vigie.folder, 'aside')
  renameSync(session.path, aside)
  const file = openSync(aside, 'a')
  const output = session.textOf(call('read', 'Read'), result('read', 'x'.repeat(MEGABYTE / 10))).repeat(10)
  for (let count = 0; count < 580; count++) writeSync(file, output + session.textOf(reply(`m${count}`)))
  writeSync(file, session.textOf(result('read', 'x'.repeat(20 * MEGABYTE)), askColour))
  closeSync(file)
  renameSync(aside, session.path)
  expect(statSync(session.path).size).toBeGreaterThan(600 * MEGABYTE)

  const seen = new Set<number>()
  const progress = async () => {
    const task = await vigie.task(id)
    seen.add(task.tokens)
    return task
  }
  await expect
    .poll(progress, { interval: 5, timeout: 120_000 })
    .toMatchObject({ tokens: 5810, asks: [{ kind: 'question' }], notices: [expect.any(String)] })
  expect([...seen].filter((tokens) => tokens > 10 && tokens < 5810).length).toBeGreaterThan(1)
})

test('a transcript that has gone is said once, and followed again when it is back', async () => {
  const vigie = await startVigie({ config: { timings: { transcriptWithin: '1s', sweepEvery: '1s' } } })
  const session = claudeSession(vigie, 'one')
  session.write(user('Paint it'))
  const id = await session.adopt()
  rmSync(session.path)
  await vigie.until(id, { notices: [expect.any(String), expect.stringContaining('has not appeared')] })
  await vigie.kill()
  await vigie.start()
  session.write(askColour)
  await vigie.until(id, { notices: [expect.any(String)], asks: [{ kind: 'question' }] })
  expect(await journalCount(vigie, id, 'notice_transcript_missing')).toBe(1)
})

test('a question left for three hours, with a restart, stays one line and is asked once', async () => {
  const vigie = await startVigie()
  const clock = await underMovedClock(vigie)
  const session = claudeSession(vigie, 'one')
  session.write(user('Paint it'), askColour)
  const ids = [await session.adopt(), (await launchScript(vigie, 'vigie report ask "Which size?"')).id]
  const asks = [await vigie.ask(ids[0], 'question'), await vigie.ask(ids[1], 'question')]
  clock.skip(HOUR)
  await clock.restart(2 * HOUR)
  expect((await vigie.call('GET /api/inbox')).lines.map((line) => line.asks)).toEqual(asks.map((ask) => [ask]))
  for (const id of ids) expect(await journalCount(vigie, id, 'journal_ask_opened')).toBe(1)
  expect((await vigie.task(ids[1])).messages).toEqual([])

  clock.skip(21 * HOUR)
  expect(await vigie.call('GET /api/inbox')).toMatchObject({ lines: [], earlier: [{}, {}] })
  await vigie.answer(asks[1], 'Large')
  await expect.poll(() => vigie.heard(ids[1])).toContain('Large')
  expect(await journalCount(vigie, ids[1], 'journal_ask_opened')).toBe(1)
})
