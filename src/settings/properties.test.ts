import fc from 'fast-check'
import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { tries } from '../../test/support/properties.ts'
import { parseRepoSettings } from './repo-settings.ts'
import { parseSettings } from './workspace-settings.ts'

// Each file is written from the values that it means, so the right answer is known without reading it.

const style = fc.record({
  indent: fc.integer({ min: 2, max: 6 }),
  collectionStyle: fc.constantFrom('block' as const, 'flow' as const),
  defaultStringType: fc.constantFrom('PLAIN' as const, 'QUOTE_SINGLE' as const, 'QUOTE_DOUBLE' as const),
  defaultKeyType: fc.constant('PLAIN' as const),
  directives: fc.boolean(),
  lineWidth: fc.constant(0),
})
const encoding = fc.constantFrom<(text: string) => Uint8Array>(
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\uFEFF${text}`),
  (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
)
const saving = fc.tuple(style, fc.constantFrom('\n', '\r\n'), encoding).map(
  ([options, ending, encode]) =>
    (values: object) =>
      encode(stringify(values, options).replaceAll('\n', ending)),
)

/** What YAML would take for another type, or for its own syntax. */
const TRAPS = [
  '1.10',
  '010',
  '0x1F',
  '1e3',
  'no',
  'null',
  'true',
  '12:30',
  '2026-01-01',
  '<<',
  '*',
  '!x',
  '# x',
  'a: b',
]
const text = fc.oneof(
  fc.constantFrom(...TRAPS),
  fc
    .string({ unit: fc.constantFrom(...'ab1 é日😀:#-"\'\\$&{}[],|>%@`\n') })
    // The library that writes the file fails to quote a colon at the end of a line.
    .filter((inner) => !inner.includes(':\n'))
    .map((inner) => `x${inner}x`),
)
const name = fc.oneof(
  fc.stringMatching(/^[A-Za-z_]\w{0,8}$/),
  fc.constantFrom('constructor', 'toString', 'toJSON', 'null', '10'),
)

const duration = fc.tuple(fc.nat(99), fc.nat(99), fc.nat(99), fc.constantFrom('', ' ')).map(([h, m, s, space]) => ({
  written: [`${h}h`, `${m}m`, `${s}s`].join(space),
  ms: ((h * 60 + m) * 60 + s) * 1000,
}))
const size = fc
  .tuple(fc.integer({ min: 1, max: 4096 }), fc.constantFrom(['', 1], [' kB', 1000], ['KiB', 1024], ['mib', 1024 ** 2]))
  .map(([amount, [unit, bytes]]) => ({ written: `${amount}${unit}`, bytes: amount * bytes }))

test('config.yaml gives back the values that it was written from, however it is laid out and saved', () => {
  const agent = fc.record({ command: fc.array(text, { minLength: 1 }), env: fc.dictionary(name, text) })
  const agents = fc.dictionary(name, agent, { maxKeys: 3 })
  fc.assert(
    fc.property(saving, agents, duration, size, fc.integer({ min: 1 }), (save, all, idle, message, maxRunning) => {
      const timings = { idleAfter: idle.written }
      const file = save({ maxRunning, agents: all, timings, limits: { messageBytes: message.written } })
      const defaults = parseSettings('', 'config.yaml')
      expect(JSON.stringify(parseSettings(file, 'config.yaml'))).toBe(
        JSON.stringify({
          ...defaults,
          maxRunning,
          agents: all,
          timings: { ...defaults.timings, idleAfterMs: idle.ms },
          limits: { ...defaults.limits, messageBytes: message.bytes },
        }),
      )
    }),
    tries(100),
  )
})

test('.vigie.yaml gives back its commands to the letter', () => {
  const guarded = fc.record({ merge: fc.array(text), deploy: fc.array(text) })
  const settings = fc.record({ base: text, setup: text, verify: text, check: text, openPr: fc.boolean(), guarded })
  fc.assert(
    fc.property(saving, settings, (save, values) => {
      expect(parseRepoSettings(save(values), '.vigie.yaml')).toEqual({ ...parseRepoSettings(null, ''), ...values })
    }),
    tries(100),
  )
})

const { timings, limits, goals, chat, waves, manager, notices } = parseSettings('', 'config.yaml')
const SECTIONS = {
  ...{ limits, goals, chat, waves, manager, notices },
  timings: Object.fromEntries(Object.keys(timings).map((key) => [key.replace(/Ms$/, ''), 0])),
  slack: { webhookUrl: 0, appToken: 0, language: 0 },
  email: { smtp: 0, from: 0 },
  github: { hosts: 0, mergeMethod: 0, webhookSecret: 0 },
}
const KEYS = Object.entries(SECTIONS).flatMap(([section, keys]) => Object.keys(keys).map((key) => ({ section, key })))

test('a slip of one letter in any key is refused on its line, with the key that was meant', () => {
  const slip = fc.constantFrom<(key: string, at: number) => string>(
    (key, at) => key.slice(0, at) + key.slice(at + 1),
    (key, at) => `${key.slice(0, at)}z${key.slice(at)}`,
    (key) => key.toUpperCase(),
  )
  fc.assert(
    fc.property(fc.constantFrom(...KEYS), slip, fc.nat(), fc.nat(5), ({ section, key }, mistype, at, blank) => {
      const file = `${'\n'.repeat(blank)}${section}:\n  ${mistype(key, at % key.length)}: 1\n`
      expect(() => parseSettings(file, 'config.yaml')).toThrow(new RegExp(`line ${blank + 2}: .*"${key}"`))
    }),
    tries(200),
  )
})
