import fc from 'fast-check'
import { expect, test } from 'vitest'
import { type Json, parseJson } from './json.ts'

const tricky = fc.string({
  unit: fc.constantFrom('"', '\\', '{', '}', '[', ']', ':', ',', '"type":', '\n', 'é', '日', '😀'),
})
/** Of every length around those at which the search for a string's end changes its way. */
const padded = fc.tuple(fc.nat(70), tricky).map(([length, ending]) => 'x'.repeat(length) + ending)
const SOUGHT = ['type', 'typo', 'id', '', 'k'.repeat(30), 'k'.repeat(36)]
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(padded, fc.nat(), fc.jsonValue({ maxDepth: 0 })),
    fc.array(tie('value')),
    fc.dictionary(fc.oneof(tricky, fc.constantFrom(...SOUGHT)), tie('value')),
  ),
}))

function expectSame(json: Json, plain: unknown) {
  expect(json.exists()).toBe(plain !== null)
  expect(json.isTrue()).toBe(plain === true)
  expect(json.string()).toBe(typeof plain === 'string' ? plain : '')
  expect(json.number()).toBe(typeof plain === 'number' ? plain : null)
  const items = Array.isArray(plain) ? plain : []
  expect(json.items()).toHaveLength(items.length)
  for (const [at, item] of json.items().entries()) expectSame(item, items[at])
  const fields = new Map(plain instanceof Object && !Array.isArray(plain) ? Object.entries(plain) : [])
  expect(json.entries().map(([key]) => key)).toEqual([...fields.keys()])
  for (const [key, field] of json.entries()) expectSame(field, fields.get(key))
  const found = SOUGHT.filter((key) => json.get(key).exists())
  expect(found).toEqual(SOUGHT.filter((key) => (fields.get(key) ?? null) !== null))
  for (const key of found) expectSame(json.get(key), fields.get(key))
}

test('agrees with a plain parse, whatever the spacing and whatever strings imitate', () => {
  fc.assert(
    fc.property(value, fc.constantFrom('', ' ', '\t'), (inner, spacing) => {
      const text = JSON.stringify({ inner }, null, spacing)
      expectSame(parseJson(text), JSON.parse(text))
    }),
  )
})

test('takes nothing from a text that is cut short', () => {
  fc.assert(
    fc.property(value, fc.nat(), (inner, cut) => {
      const text = JSON.stringify({ inner })
      expect(parseJson(text.slice(0, cut % text.length)).exists()).toBe(false)
    }),
  )
})

test('reads dates as Date does', () => {
  fc.assert(
    fc.property(fc.date({ min: new Date(0), max: new Date(2 ** 42), noInvalidDate: true }), (at) => {
      expect(parseJson(JSON.stringify({ at })).get('at').time()).toBe(at.getTime())
    }),
  )
  const times = parseJson('["2026-01-01T02:00:00+02:00", "2026-13-01T00:00:00.000Z", "soon", 4]').items()
  expect(times.map((time) => time.time())).toEqual([Date.UTC(2026, 0, 1), null, null, null])
})
