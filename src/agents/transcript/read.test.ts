import { appendFileSync, readFileSync, renameSync, truncateSync, writeFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import {
  claudeLine,
  fileOf,
  isTurnOpen,
  jsonLines,
  only,
  readToEnd,
  recordings,
  second,
  tokenTotal,
  typedTexts,
} from '../../../test/fixtures/transcripts.ts'
import { tries } from '../../../test/support/properties.ts'
import type { AgentFact } from '../../rules/facts.ts'
import { claudeTranscript } from '../claude-code/transcript/index.ts'
import { codexTranscript } from '../codex/transcript/index.ts'
import { type Cursor, readTranscript } from './read.ts'

const { user, reply, call, result, failure } = claudeLine
const MIB = 1024 * 1024

function read(path: string, cursor: Cursor | null = null) {
  return readToEnd(path, claudeTranscript, cursor)
}

/** What stays the same however the lines fall into batches. */
function meaning(facts: AgentFact[]) {
  return {
    events: facts.filter(({ type }) => !['wrote', 'tokens', 'turn', 'steps', 'mode'].includes(type)),
    last: (['turn', 'steps', 'mode'] as const).map((type) => ({ ...only(facts, type).at(-1), at: 0 })),
    wroteAt: Math.max(...only(facts, 'wrote').map(({ at }) => at)),
    tokens: tokenTotal(facts),
  }
}

describe.each([
  ['claude-code', claudeTranscript],
  ['codex', codexTranscript],
])('%s recordings', (agent, format) => {
  const anyRecording = fc.constantFrom(...recordings(agent))

  test('give the same facts wherever the writes are cut', async () => {
    const property = fc.asyncProperty(anyRecording, fc.array(fc.nat(), { maxLength: 12 }), async (source, cuts) => {
      const bytes = readFileSync(source)
      const path = fileOf('')
      const facts = []
      let cursor = null
      let start = 0
      for (const end of [...cuts.map((cut) => cut % bytes.length).sort((a, b) => a - b), bytes.length]) {
        appendFileSync(path, bytes.subarray(start, end))
        const next = await readToEnd(path, format, cursor)
        facts.push(...next.facts)
        cursor = next.cursor
        start = end
      }
      expect(meaning(facts)).toEqual(meaning((await readToEnd(fileOf(bytes), format)).facts))
    })
    await fc.assert(property, tries(40))
  })

  test('give the same facts with keys reversed and spaced out, which no short cut matches', async () => {
    const reverse = (_key: string, value: unknown) =>
      value instanceof Object && !Array.isArray(value) ? Object.fromEntries(Object.entries(value).reverse()) : value
    for (const source of recordings(agent)) {
      const text = readFileSync(source, 'utf8')
      const lines = text
        .trim()
        .split('\n')
        .map((line) => JSON.stringify(JSON.parse(line), reverse, 1).replaceAll('\n', ''))
      const respaced = await readToEnd(fileOf(`\uFEFF${lines.join('\r\n')}\r\n`), format)
      expect(respaced.facts).toEqual((await readToEnd(fileOf(text), format)).facts)
    }
  })

  test('give the same facts and progress with no line passed over, among their lines in any order', async () => {
    const lines = recordings(agent).flatMap((source) => readFileSync(source, 'utf8').trim().split('\n'))
    const property = fc.asyncProperty(
      fc.array(fc.constantFrom(...lines), { size: 'max', maxLength: 400 }),
      async (some) => {
        const path = fileOf(some.join('\n'))
        expect(await readToEnd(path, format)).toEqual(await readToEnd(path, { ...format, bookkeeping: /$^/y }))
      },
    )
    await fc.assert(property, tries(40))
  })

  test('count nothing twice when truncated anywhere and written again', async () => {
    const property = fc.asyncProperty(anyRecording, fc.nat(), async (source, cut) => {
      const bytes = readFileSync(source)
      const path = fileOf(bytes)
      const first = await readToEnd(path, format)
      truncateSync(path, cut % bytes.length)
      const short = await readToEnd(path, format, first.cursor)
      appendFileSync(path, bytes.subarray(cut % bytes.length))
      const facts = [...short.facts, ...(await readToEnd(path, format, short.cursor)).facts]
      expect(facts.filter(({ type }) => ['typed', 'tokens', 'api_failure'].includes(type))).toEqual([])
      expect(isTurnOpen([...first.facts, ...facts])).toBe(isTurnOpen(first.facts))
    })
    await fc.assert(property, tries(40))
  })

  test('are read on past a value of any type in any place', async () => {
    const odd = fc.constantFrom(null, 7, '', true, [], [null], {})
    const property = fc.asyncProperty(
      anyRecording,
      fc.integer({ min: 2, max: 40 }),
      odd,
      async (source, every, value) => {
        let count = 0
        const lines = readFileSync(source, 'utf8').trim().split('\n')
        const text = lines
          .map((line) => `${JSON.stringify(JSON.parse(line), (_, old) => (++count % every ? old : value))}\n`)
          .join('')
        expect((await readToEnd(fileOf(text), format)).cursor.offset).toBe(Buffer.byteLength(text))
      },
    )
    await fc.assert(property, tries(40))
  })
})

test('returns the same cursor when nothing is new, and never changes the one given', async () => {
  const path = fileOf(`${jsonLines([user('one')])}{"type":"us`)
  const { cursor } = await read(path)
  const before = structuredClone(cursor)
  const idle = await readTranscript(path, claudeTranscript, cursor, 'main')
  expect(idle.cursor).toBe(cursor)
  expect(idle).toMatchObject({ facts: [], more: false })
  appendFileSync(path, `er"}\n${jsonLines([call('a', 'ExitPlanMode'), reply('m')], 1)}`)
  expect(tokenTotal((await read(path, cursor)).facts)).toBe(10)
  expect(cursor).toEqual(before)
})

test('throws the error of a missing file', async () => {
  await expect(read(`${fileOf('')}.gone`)).rejects.toMatchObject({ code: 'ENOENT' })
})

test('waits for the end of a line that is cut mid-character', async () => {
  const bytes = Buffer.from(jsonLines([user('日本語')]))
  const cut = bytes.indexOf('本') + 1
  const path = fileOf(bytes.subarray(0, cut))
  const first = await read(path)
  expect(first).toMatchObject({ facts: [], cursor: { offset: 0 } })
  appendFileSync(path, bytes.subarray(cut))
  expect(typedTexts((await read(path, first.cursor)).facts)).toEqual(['日本語'])
})

test('reads a whole last line once, before or after its newline', async () => {
  const path = fileOf(jsonLines([user('one')]).trim())
  const first = await read(path)
  appendFileSync(path, `\n${jsonLines([user('two')], 1)}`)
  expect(typedTexts(first.facts)).toEqual(['one'])
  expect(typedTexts((await read(path, first.cursor)).facts)).toEqual(['two'])
})

test('reads each line once, wherever it falls in a large file', async () => {
  const property = fc.asyncProperty(fc.array(fc.nat(70_000), { size: 'max', maxLength: 90 }), async (lengths) => {
    const texts = lengths.map((length, at) => `${at}${'é'.repeat(length)}`)
    const { facts } = await read(fileOf(jsonLines(texts.map((text) => user(text)))))
    expect(typedTexts(facts).map(({ length }) => length)).toEqual(texts.map(({ length }) => length))
  })
  await fc.assert(property, tries(10))
})

test('goes on after broken and unknown lines', async () => {
  const junk = 'not json\n\n{"type":"user","message":{"content":"cut\n[1]\n\0\0\n{"type":"novel"}\n}}\n'
  expect(typedTexts((await read(fileOf(junk + jsonLines([user('still here')])))).facts)).toEqual(['still here'])
})

test('reads a 20 MB line whole, and skips one over 32 MiB, with a small cursor', async () => {
  const tooLong = jsonLines([user('x'.repeat(33 * MIB))], 2)
  const path = fileOf(
    jsonLines([user('before'), result('big', 'é"'.repeat(5 * MIB))]) + tooLong + jsonLines([user('after')], 3),
  )
  expect((await readTranscript(path, claudeTranscript, null, 'main')).more).toBe(true)
  const { facts, cursor } = await read(path)
  expect(typedTexts(facts)).toEqual(['before', 'after'])
  expect(only(facts, 'dialog_closed')).toMatchObject([{ ref: 'big' }])
  expect(only(facts, 'line_skipped')).toEqual([{ type: 'line_skipped', bytes: tooLong.length - 1 }])
  expect(JSON.stringify(cursor).length).toBeLessThan(2000)
})

test('a truncated file loses its open turn, dialog and steps, and new lines count', async () => {
  const kept = jsonLines([user('one'), reply('m1')])
  const todos = [{ content: 'Test', status: 'pending' }]
  const path = fileOf(kept + jsonLines([user('two'), call('t', 'TodoWrite', { todos }), call('p', 'ExitPlanMode')], 2))
  const first = await read(path)
  truncateSync(path, kept.length)
  const short = await read(path, first.cursor)
  expect(short.facts).toMatchObject([
    { type: 'dialog_closed', ref: 'p', outcome: { verdict: 'dropped' } },
    { type: 'turn', open: false },
    { type: 'steps', steps: [] },
  ])
  appendFileSync(path, jsonLines([user('three'), reply('m2', 5)], 9))
  const { facts } = await read(path, short.cursor)
  expect([typedTexts(facts), tokenTotal(facts)]).toEqual([['three'], 5])
})

test.each([
  ['a longer copy', ''],
  ['an edited copy', '{"type":"mode"}\n'],
])('a file replaced by %s gives only what is new', async (_, head) => {
  const old = jsonLines([
    user('one'),
    call('p', 'ExitPlanMode'),
    result('p', 'ok'),
    failure('Overloaded'),
    user('two'),
    reply('m1'),
  ])
  const path = fileOf(old)
  const { cursor } = await read(path)
  writeFileSync(`${path}.new`, head + old + jsonLines([user('three')], 6))
  renameSync(`${path}.new`, path)
  expect((await read(path, cursor)).facts.filter(({ type }) => type !== 'dialog_closed')).toEqual([
    { type: 'turn', at: second(6), open: true },
    { type: 'typed', at: second(6), text: 'three' },
  ])
})

test('another conversation of the same size counts in full, however old', async () => {
  const path = fileOf(jsonLines([user('new')], 50))
  const { cursor } = await read(path)
  writeFileSync(`${path}.new`, jsonLines([user('old', { sessionId: 'two' })]))
  renameSync(`${path}.new`, path)
  expect(typedTexts((await read(path, cursor)).facts)).toEqual(['old'])
})

test('keeps facts few, with output on the right side of a failure', async () => {
  const { facts } = await read(fileOf(jsonLines([reply('a'), reply('b'), failure('Down'), reply('c'), reply('d')])))
  expect(facts).toEqual([
    { type: 'turn', at: second(4), open: false },
    { type: 'wrote', at: second(1) },
    { type: 'api_failure', at: second(2), message: 'Down', resetsAt: null },
    { type: 'wrote', at: second(4) },
    { type: 'tokens', count: 40 },
  ])
})

test('says again that the turn is open at each later tool call', async () => {
  const path = fileOf(jsonLines([user('go')]))
  const { cursor } = await read(path)
  appendFileSync(path, jsonLines([call('a', 'Bash')], 5))
  expect(only((await read(path, cursor)).facts, 'turn')).toEqual([{ type: 'turn', at: second(5), open: true }])
})
