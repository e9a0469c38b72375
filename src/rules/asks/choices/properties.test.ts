import fc from 'fast-check'
import { expect, test } from 'vitest'
import { tries } from '../../../../test/support/properties.ts'
import { namedChoice } from './index.ts'

// Each message is made from the choice that it means, so the right answer is known without reading it.

/** In no language that the parser knows. */
const madeUpWord = fc.stringMatching(/^zq[a-z]{2,6}$/)
const label = fc.array(madeUpWord, { minLength: 1, maxLength: 3 }).map((words) => words.join(' '))
const labels = fc.uniqueArray(label, { minLength: 2, maxLength: 9 })
const letterOf = (index: number) => 'ABCDEFGHIJ'.charAt(index)

const dress = fc.constantFrom<(core: string, index: number) => string>(
  (core) => core,
  (core) => `${core.toUpperCase()}.`,
  (core) => `**${core}**`,
  (core) => `${core} (slower)`,
  (core) => `${core} — the safe way`,
  (core, index) => `${letterOf(index)}) ${core}`,
  (core, index) => `${index + 1}. ${core}`,
)
const naming = fc.constantFrom<(core: string, index: number) => string>(
  (core) => core,
  (_, index) => letterOf(index),
  (_, index) => `${index + 1}`,
  (_, index) => `option ${letterOf(index).toLowerCase()}`,
  (_, index) => `#${index + 1}`,
  (core, index) => `${letterOf(index)}: ${core}`,
)
const phrasing = fc.constantFrom(
  ...['_', '_ please', "ok, let's go with _", '"_", thanks!', 'je choisis _', '_ merci', '_でお願いします'],
)
const asked = fc.record({ cores: labels, dress, pick: fc.nat(), naming, phrasing }).map((made) => {
  const index = made.pick % made.cores.length
  const nameOf = (at: number) => made.naming(made.cores[at] ?? 'zq', at)
  const saying = (name: string) => made.phrasing.replace('_', name)
  return { choices: made.cores.map(made.dress), cores: made.cores, index, nameOf, saying }
})

test('a choice is found by its letter, number or label, among any others', () => {
  fc.assert(
    fc.property(asked, ({ choices, index, nameOf, saying }) => {
      expect(namedChoice(saying(nameOf(index)), choices), `${saying(nameOf(index))} of ${choices}`).toBe(index)
    }),
    tries(200),
  )
})

test('two choices, one past the last, or one with an unknown word, are free text', () => {
  fc.assert(
    fc.property(asked, fc.constantFrom(' and ', ' or ', ', ', ' / '), ({ choices, index, nameOf, saying }, joint) => {
      const both = nameOf(index) + joint + letterOf((index + 1) % choices.length)
      for (const name of [both, nameOf(choices.length), `${nameOf(index)} tomorrow`, `without ${nameOf(index)}`])
        expect(namedChoice(saying(name), choices), `${saying(name)} of ${choices}`).toBeNull()
    }),
    tries(100),
  )
})

test('a label of any text, copied exactly, picks that choice wherever it stands', () => {
  const anyLabel = fc.oneof(fc.string(), fc.string({ unit: 'grapheme' }))
  fc.assert(
    fc.property(fc.array(anyLabel, { minLength: 1, maxLength: 5 }), (texts) => {
      // Each ends in a word of its own: "# x" beside "x" could mean either.
      const choices = texts.map((text, index) => `${text} zq${letterOf(index)}`.trim())
      expect(choices.map((choice) => namedChoice(` ${choice}\n`, choices))).toEqual([...choices.keys()])
    }),
    tries(60),
  )
})
