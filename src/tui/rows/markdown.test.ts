import fc from 'fast-check'
import stringWidth from 'string-width'
import { expect, test } from 'vitest'
import { drawable, graphemes } from './cells.ts'
import { markdownRows } from './markdown.ts'
import { textOf } from './row.ts'

const drawn = (text: string, width = 30) => markdownRows(text, width).map((row) => drawable(textOf(row)).trimEnd())

test('lists hang, links show their address, and HTML stays text', () => {
  const text = '# Plan\n\n1. Read [the docs](https://a.example) first\n   - [x] `npm test`\n\n> <b>No</b>'
  expect(drawn(text)).toEqual([
    'Plan',
    '',
    '1. Read the docs',
    '   (https://a.example) first',
    '   [x] npm test',
    '',
    '│ <b>No</b>',
  ])
})

test('a table keeps its columns, or becomes a list where they cannot fit', () => {
  const table = '| Task | State |\n|-|-|\n| 翻訳 | Waits for its review |'
  expect(drawn(table, 20)).toEqual(['Task  State', '────  ──────────────', '翻訳  Waits for its', '      review'])
  expect(drawn(table, 16)).toEqual(['Task: 翻訳', 'State: Waits for', 'its review'])
})

test('Japanese wraps anywhere but before a stop', () => {
  expect(drawn('あいうえおか。きく', 12)).toEqual(['あいうえお', 'か。きく'])
})

test('no row is too wide or holds a control character', () => {
  const marks = [
    '\n',
    '\n\n',
    '> ',
    '- ',
    '```',
    '|a|b|\n|-|-|\n',
    '|',
    '**',
    ' ',
    '\t',
    '\r',
    '\x1b[2J',
    '&#27;',
    '\x9b',
  ]
  const piece = fc.constantFrom(...marks, 'word', '日本語', '👩‍👩‍👧', 'x'.repeat(50))
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40 }), fc.integer({ min: 20, max: 80 }), (pieces, width) => {
      for (const row of drawn(pieces.join(''), width)) {
        expect(stringWidth(row)).toBeLessThanOrEqual(width)
        expect(row).not.toMatch(/\p{Cc}/u)
      }
    }),
  )
})

test('a long text is cut into the same graphemes as a short one', () => {
  expect(new Set(graphemes('👩‍👩‍👧'.repeat(300) + '🇯🇵日'.repeat(600)))).toEqual(new Set(['👩‍👩‍👧', '🇯🇵', '日']))
})
