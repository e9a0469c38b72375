import { describe, expect, test } from 'vitest'
import { findQuote, isPlainConsent, isPlainOrder, orders } from './index.ts'

// The tables are model-labelled.
const rows = (table: string) => table.split(/\s*[|\n]\s*/).filter(Boolean)

describe('consent', () => {
  test.each(
    rows(`yes | OK | Yes please! | go ahead | LGTM 👍 | launch it | Looks good, launch them both. | approve P2 | yes to P2
      P2 approved | merge it | You can merge it. | Fix the login page and merge it | ok, deploy to staging | ＯＫ
      oui | vas-y, merci | d'accord pour P2 | lance-les s'il te plaît | tu peux fusionner | C'est bon, déploie.
      はい | お願いします | P2でお願いします | マージしてください | 承認します | はい、起動して`),
  )('%s is plain', (message) => expect(isPlainConsent(message)).toBe(true))

  test.each(
    rows(`don't launch it | Don’t merge it | dont merge it | do NOT merge it | never deploy | no | launch it. no, wait
      merge it? | can you merge it | should we launch | is it ok | why merge it | ok 👎 | yes and no
      merge it if CI passes | merge it once the tests are green | launch it tomorrow | ok but use codex | launch only P1
      launch the first one | maybe launch it | stop, launch the other | cancel it | ~~merge it~~ | > merge it
      hello | thanks | good morning | P2 | ok, show me the diff | the launch went well | merge conflicts everywhere
      the agent said: merge it | run me through the plan
      ne lance pas | lance pas | n'y va surtout | non merci | lance si les tests passent | fusionne s'il compile
      est-ce que tu peux lancer | oui mais demain | lance-le après la revue | attends
      マージしないで | マージするな | 起動してもいいですか | マージしていいの | テストが通ったらマージして | まだ起動しないでください
      レビューしてからマージして | 結構です | やめて | マージしてある | 起動してはダメ | マージしてはいけません
      ok, nicht mergen | ok не надо | 不要 merge`),
  )('%s is not', (message) => expect(isPlainConsent(message)).toBe(false))

  test('nothing, and a very long message, are not', () => {
    expect(isPlainConsent('')).toBe(false)
    expect(isPlainConsent(`merge it. ${'It reads well. '.repeat(50)}`)).toBe(false)
  })

  test('consent to one thing is not consent to another', () => {
    expect(isPlainConsent('merge it', 'merge')).toBe(true)
    expect(isPlainConsent('yes', 'merge')).toBe(true)
    expect(isPlainConsent('merge it', 'launch')).toBe(false)
    expect(isPlainConsent('launch it', 'deploy')).toBe(false)
  })
})

describe('an order', () => {
  test.each([
    ['cancel the login task', 'cancel', true],
    ['Annule la tâche', 'cancel', true],
    ['ログインのタスクを中止して', 'cancel', true],
    ["don't cancel it", 'cancel', false],
    ['cancel it if it is stuck', 'cancel', false],
    ['how is the login task', 'cancel', false],
    ['yes', 'merge', false],
    ['please rename shop to store', 'rename', true],
  ] as const)('%s, to %s: %s', (message, deed, expected) => expect(isPlainOrder(message, deed)).toBe(expected))

  test('to tell may carry a negation, and is not a request for news', () => {
    expect(orders('Tell it not to touch the database', 'tell')).toBe(true)
    expect(orders("don't tell it", 'tell')).toBe(false)
    expect(orders('tell me what it is doing', 'tell')).toBe(false)
    expect(orders('dis-moi où il en est', 'tell')).toBe(false)
  })
})

describe('a quote', () => {
  const messages = [
    { text: 'merge it', at: 1 },
    { text: "No, don't\nmerge it", at: 2 },
  ]

  test('gives the whole of the latest message that holds it', () => {
    expect(findQuote(messages, 'merge it')).toBe(messages[1])
    expect(findQuote(messages.toReversed(), " don't merge ")).toBe(messages[1])
  })

  test.each(['', '  ', 'Merge it', 'merge it now', 'merge it No'])('"%s" is found nowhere', (quote) =>
    expect(findQuote(messages, quote)).toBeNull(),
  )
})
