import { describe, expect, test } from 'vitest'
import { missingFrom, templatesOf, wordsIn } from '../client/words.ts'
import { english } from '../rules/text/en/index.ts'
import { type TextCode, text, verbatim } from '../rules/text/text.ts'
import { english as chatEnglish } from '../tui/text/en.ts'
import { french as chatFrench } from '../tui/text/fr.ts'
import { japanese as chatJapanese } from '../tui/text/ja.ts'
import { english as pageEnglish } from '../web/text/en/index.ts'
import { french as pageFrench } from '../web/text/fr/index.ts'
import { japanese as pageJapanese } from '../web/text/ja/index.ts'
import { staysEnglish } from './english-only.ts'
import { french } from './fr/index.ts'
import { japanese } from './ja/index.ts'
import { sayTo } from './say.ts'
import { templatesIn } from './templates.ts'

const forPeople = Object.fromEntries(Object.entries(english).filter(([code]) => !staysEnglish(code as TextCode)))

function placeholders(template: string) {
  return [...new Set(template.match(/\{\{.*?\}\}/g))].sort()
}

describe.each([
  ['the server', 'fr', french, forPeople],
  ['the server', 'ja', japanese, forPeople],
  ['the page', 'fr', pageFrench, pageEnglish],
  ['the page', 'ja', pageJapanese, pageEnglish],
  ['the terminal chat', 'fr', chatFrench, chatEnglish],
  ['the terminal chat', 'ja', chatJapanese, chatEnglish],
])('%s in %s', (_, language, catalogue, source) => {
  const [originals, translations] = [new Map(templatesOf(source)), new Map(templatesOf(catalogue))]

  test('has every text, with its plural forms, and no other', () => {
    const wanted = [...originals.keys()].filter((path) => language === 'fr' || !path.endsWith('_one'))
    // French has a singular wherever English has one, and in some places where English needs none.
    const isKnown = (path: string) =>
      wanted.includes(path) || (language === 'fr' && originals.has(path.replace(/_one$/, '')))
    expect({
      missing: wanted.filter((path) => !translations.has(path)),
      extra: [...translations.keys()].filter((path) => !isKnown(path)),
    }).toEqual({ missing: [], extra: [] })
  })

  test('has the placeholders of the English', () => {
    for (const [path, template] of translations) {
      const base = path.replace(/_(one|zero)$/, '')
      const counts = (name: string) => path === base || name !== '{{count}}'
      const original = originals.get(path) ?? originals.get(base) ?? template
      expect.soft(placeholders(template).filter(counts), path).toEqual(placeholders(original).filter(counts))
    }
  })
})

test('a text that a catalogue lacks is in English', () => {
  const templateOf = templatesIn('fr', { verb_allow: 'Autoriser' })
  expect([text('verb_allow'), text('verb_deny'), text('journal_delivered', { count: 1 })].map(templateOf)).toEqual([
    'Autoriser',
    'Deny',
    'Delivered 1 file',
  ])
  const partial = { inbox: { title: 'À traiter' } }
  const { inbox } = wordsIn('fr', partial, pageEnglish)
  expect([inbox.title, inbox.asks(2)]).toEqual(['À traiter', '2 asks'])
  expect(missingFrom(partial, pageEnglish)).toContain('inbox.asks')
})

test.each([
  ['en', ['Delivered 0 files', 'Delivered 1 file', 'Delivered 1,000,000 files'], 'Due Fri 08:30: x'],
  ['fr', ['0 fichier livré', '1 fichier livré', '1 000 000 fichiers livrés'], 'Échéance ven. 08:30 : x'],
  ['ja', ['0 件のファイルを提出', '1 件のファイルを提出', '1,000,000 件のファイルを提出'], '期限 08:30 (金): x'],
] as const)('plurals, numbers and times follow %s, in the reader’s time zone', async (language, files, due) => {
  const say = await sayTo({ language, timeZone: 'Asia/Tokyo' })
  const plain = (words: string) => words.replace(/\s/g, ' ')
  expect([0, 1, 1e6].map((count) => plain(say(text('journal_delivered', { count }))))).toEqual(files)
  expect(plain(say(text('notice_reminder', { dueAt: Date.parse('2030-01-31T23:30Z'), title: 'x' })))).toBe(due)
})

test.each([
  ['en', pageEnglish],
  ['fr', pageFrench],
  ['ja', pageJapanese],
] as const)('in %s, what people and agents wrote stays as it is', async (language, catalogue) => {
  const words = "{{why}} {{base}} {{target}} $t(verb_allow) $& $' <b>&amp; verb_deny"
  const say = await sayTo({ language })
  expect(say(verbatim(words))).toBe(words)
  expect(say(text('lost_session', { title: words, why: verbatim('x') })).replace(/\s?: x$/, '')).toBe(words)
  const t = wordsIn(language, catalogue, pageEnglish)
  expect(t.chat.draft.place({ repo: words, target: 'main' })).toBe(`${words} → main`)
})

test('the page groups the digits of a quantity and not of a line, and has forms for none and for a list', () => {
  const t = wordsIn('en', pageEnglish, pageEnglish)
  expect([t.diff.send(0), t.diff.send(1), t.diff.send(1200), t.diff.commentOn.new(1200)]).toEqual([
    'Send comments',
    'Send 1 comment',
    'Send 1,200 comments',
    'Comment on line 1200',
  ])
  expect([[2], [1, 2]].map(t.checkpoints.amendments)).toEqual(['amendment 2', 'amendments 1, 2'])
})
