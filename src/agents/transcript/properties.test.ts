import { appendFileSync, readFileSync, writeFileSync } from 'node:fs'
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
  tokenTotal,
  typedTexts,
} from '../../../test/fixtures/transcripts.ts'
import { tries } from '../../../test/support/properties.ts'
import type { AgentFact } from '../../rules/facts.ts'
import { claudeTranscript } from '../claude-code/transcript/index.ts'
import { codexTranscript } from '../codex/transcript/index.ts'
import type { TranscriptFormat } from './format.ts'

const cuts = fc.array(fc.nat(), { maxLength: 6 })
const imitation = fc.string({
  unit: fc.constantFrom('"', '\\', '{', '}', ']', ',', '"type":"user"', '\n', '\u2028', '\0', 'é', '日', '😀', 'x'),
  size: 'medium',
})

/** Writes the content in pieces, and reads on after each from the cursor as it would be stored. */
function readerOf(format: TranscriptFormat) {
  const path = fileOf('')
  return async (content: string | Buffer, places: number[] = []) => {
    const bytes = Buffer.from(content)
    const ends = [...places.map((place) => place % (bytes.length + 1)).sort((a, b) => a - b), bytes.length]
    const facts: AgentFact[] = []
    let cursor = null
    writeFileSync(path, '')
    for (const [at, end] of ends.entries()) {
      appendFileSync(path, bytes.subarray(ends[at - 1] ?? 0, end))
      const next = await readToEnd(path, format, cursor, 'main', { acts: true })
      facts.push(...next.facts)
      cursor = next.cursor
    }
    return facts
  }
}

/** The same value as another writer of JSON might spell it, after a member that no reader knows. */
function respelled(line: string, space: string, escaped: RegExp, unknown: unknown): string {
  const unicode = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
  return JSON.stringify({ unknown, ...JSON.parse(line) }, null, '\t')
    .replace(/\n\t*/g, space)
    .replace(escaped, unicode)
}

const codexEvent = (payload: object) => ({ type: 'event_msg', payload })

/** Each writes one turn: what was typed, a tool's output, and what the turn spent after `before` tokens. */
const AGENTS = [
  {
    agent: 'claude-code',
    format: claudeTranscript,
    turn: (typed: string, output: string, spent: number, before: number) => [
      claudeLine.user(typed),
      claudeLine.call(`call-${before}`, 'Read'),
      claudeLine.result(`call-${before}`, output),
      claudeLine.reply(`reply-${before}`, spent),
    ],
  },
  {
    agent: 'codex',
    format: codexTranscript,
    turn: (typed: string, output: string, spent: number, before: number) => [
      codexEvent({ type: 'user_message', message: typed }),
      { type: 'response_item', payload: { type: 'function_call_output', call_id: `call-${before}`, output } },
      codexEvent({ type: 'token_count', info: { total_token_usage: { input_tokens: before + spent } } }),
      codexEvent({ type: 'task_complete' }),
    ],
  },
]

describe.each(AGENTS)('$agent', ({ agent, format, turn }) => {
  const recorded = fc.constantFrom(...recordings(agent)).map((path) => readFileSync(path, 'utf8').trim().split('\n'))

  test('a made-up conversation gives back its words and its tokens, wherever it is cut', async () => {
    const read = readerOf(format)
    const typed = fc.oneof(imitation, fc.string({ unit: 'grapheme' })).map((words) => `Do ${words}.`)
    const turns = fc.array(fc.record({ typed, output: imitation, spent: fc.integer({ min: 1, max: 1e7 }) }), {
      minLength: 1,
    })
    const property = fc.asyncProperty(turns, cuts, async (made, places) => {
      let total = 0
      const lines = []
      for (const one of made) {
        lines.push(...turn(one.typed, one.output, one.spent, total))
        total += one.spent
      }
      const facts = await read(jsonLines(lines), places)
      expect([typedTexts(facts), tokenTotal(facts), isTurnOpen(facts)]).toEqual([
        made.map((one) => one.typed),
        total,
        false,
      ])
    })
    await fc.assert(property, tries(60))
  })

  test('lines that JSON.parse reads alike give the same facts', async () => {
    const read = readerOf(format)
    const space = fc.constantFrom('', ' ', '\t', ' \r ')
    const escaped = fc.constantFrom(/$^/g, /[^\0-~]/g, /[<>&'/]/g)
    const unknown = fc.oneof(imitation, fc.jsonValue(), fc.constant({ type: 'user', payload: [{ type: 'user' }] }))
    const property = fc.asyncProperty(recorded, space, escaped, unknown, async (lines, ...spelling) => {
      const others = lines.map((line) => respelled(line, ...spelling))
      expect(await read(others.join('\n'))).toEqual(await read(lines.join('\n')))
    })
    await fc.assert(property, tries(30))
  })

  test('a line that is cut short, or is any bytes, costs only itself', async () => {
    const read = readerOf(format)
    const junk = fc.oneof(fc.constant(''), imitation, fc.uint8Array()).map((bytes) => Buffer.from(bytes))
    const property = fc.asyncProperty(recorded, fc.nat(), fc.nat(), junk, async (lines, which, length, ending) => {
      const at = which % lines.length
      const whole = Buffer.from(lines[at])
      const start = whole.subarray(0, length % (whole.length - 1))
      const [before, after] = [lines.slice(0, at), lines.slice(at + 1)].map((some) => `\n${some.join('\n')}\n`)
      // With no closing brace, chance cannot make it whole again.
      const broken = Buffer.concat([
        Buffer.from(before),
        start,
        ending.filter((byte) => byte !== 0x7d),
        Buffer.from(after),
      ])
      expect(await read(broken)).toEqual(await read(before + after))
    })
    await fc.assert(property, tries(60))
  })

  test('after damage to any bytes, the next turn is read', async () => {
    const read = readerOf(format)
    const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { size: 'medium' })
    const next = `\n${jsonLines(turn('Still here', '', 1, 0))}`
    const property = fc.asyncProperty(recorded, damage, cuts, async (lines, flips, places) => {
      // The first line may say that the file is a sub-agent's, where nobody types.
      const bytes = Buffer.from(lines.slice(1).join('\n'))
      for (const [place, byte] of flips) bytes[place % bytes.length] = byte
      const facts = await read(Buffer.concat([bytes, Buffer.from(next)]), places)
      expect(typedTexts(facts).at(-1)).toBe('Still here')
    })
    await fc.assert(property, tries(40))
  })

  test('whatever numbers and dates a line holds, counts can be added up and times can be shown', async () => {
    const read = readerOf(format)
    const number = fc.constantFrom(-1, 0.5, 1e15, 2 ** 63, 1e308, -1e308)
    const date = fc.constantFrom(
      '+275760-09-13T00:00:00.000Z',
      '-271821-04-20T00:00:00.000Z',
      '0000-01-01T00:00:00.000Z',
    )
    const property = fc.asyncProperty(recorded, number, date, fc.nat(3), async (lines, oddNumber, oddDate, kept) => {
      let count = 0
      const spoil = (key: string, value: unknown) => {
        const odd = key === 'timestamp' ? oddDate : typeof value === 'number' ? oddNumber : value
        return odd !== value && ++count % (kept + 1) === 0 ? odd : value
      }
      const facts = await read(lines.map((line) => JSON.stringify(JSON.parse(line), spoil)).join('\n'))
      for (const { count: spent } of only(facts, 'tokens')) expect(spent).toSatisfy(Number.isSafeInteger)
      const resets = only(facts, 'api_failure').map(({ resetsAt }) => resetsAt ?? 0)
      for (const at of [...resets, ...facts.map((fact) => ('at' in fact ? fact.at : 0))])
        expect(new Date(at).toISOString()).toMatch(/^[1-9]\d{3}-/)
    })
    await fc.assert(property, tries(60))
  })
})
