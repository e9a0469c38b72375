import { expect, test } from 'vitest'
import { parseRepoSettings } from './repo-settings.ts'

const UNGUARDED = { forge: 'auto', guard: null, guarded: { merge: [], deploy: [] } }
const UNSHARED = {
  checkout: 'worktree',
  check: null,
  validate: false,
  sharedFiles: [],
  ledger: null,
  pins: {},
  changePrefix: 'C-',
}
const parse = (source: string | null) => parseRepoSettings(source, '.vigie.yaml')

test.each([null, '', '# nothing yet\n', '---\n', 'base:\nsetup: ""\nverify: ~\nopenPr:'])(
  '%j is the defaults',
  (source) => {
    expect(parse(source)).toEqual({ base: null, setup: null, verify: null, openPr: true, ...UNGUARDED, ...UNSHARED })
  },
)

test('values are the text as written', () => {
  expect(parse('base: 1.10\nsetup: true\nverify: false\nopenPr: no')).toEqual({
    base: '1.10',
    setup: 'true',
    verify: 'false',
    openPr: false,
    ...UNGUARDED,
    ...UNSHARED,
  })
  expect(parse('verify: |\n  npm run lint\n  ! grep TODO a.ts\n').verify).toBe('npm run lint\n! grep TODO a.ts')
})

test('UTF-16 that was read as UTF-8 is recovered, or refused when characters were lost', () => {
  const misread = (source: string) => Buffer.from(`\uFEFF${source}`, 'utf16le').toString()
  expect(parse(misread('verify: npm test\r\n')).verify).toBe('npm test')
  expect(() => parse(misread('base: été\r\n'))).toThrow('save the file as UTF-8')
})

test.each([
  ['base: main\nverfy: npm test', '.vigie.yaml, line 2: "verfy" is not a setting; did you mean "verify"?'],
  ['open_pr: false', 'did you mean "openPr"?'],
  ['maxRunning: 2', "move it to Vigie's config.yaml"],
  ['verify: [npm, test]', '"verify" must be one shell command'],
  ['verify: ! grep -q TODO a.ts', 'the "!" that starts this value; put it in quotes'],
  ['verify: *.sh', 'the "*" that starts this value; put it in quotes'],
  ['verify: echo a: b', 'quote any value that holds punctuation'],
  ['verify: “npm test”', 'use straight ones'],
])('%j is refused', (source, sentence) => {
  expect(() => parse(source)).toThrow(sentence)
})

test('the guard and the forge take their own words only', () => {
  expect(parse('guard: Hold\nforge: local\nguarded:\n  deploy: [make deploy]')).toMatchObject({
    guard: 'hold',
    forge: 'local',
    guarded: { merge: [], deploy: ['make deploy'] },
  })
  expect(() => parse('guard: block')).toThrow('"guard" must be one of report, hold')
  expect(() => parse('guarded:\n  deploy: make deploy')).toThrow('must be a list of commands')
})

test.for([
  ['sharedFiles: [../LOG]', 'takes a file’s path'],
  ['ledger: .git/ledger', 'takes a file’s path'],
  ['pins: {addon: /pin}', 'takes a file’s path'],
  ['sharedFiles: LOG', 'takes a list of paths'],
  ['sharedFiles: [./LOG]\nledger: LOG', 'has another role'],
  ['changePrefix: V2', 'does not end with a digit'],
])('%j is refused', ([source, why]) => expect(() => parse(source)).toThrow(why))
