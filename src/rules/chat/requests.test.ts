import { describe, expect, test } from 'vitest'
import { chatWorld } from '../../../test/support/chat-world.ts'
import { refusalOf } from '../../../test/support/task-world.ts'
import type { Ask } from '../asks/ask.ts'
import { raiseAsk } from '../asks/lifecycle.ts'
import { CLOSE_ONLY, type Offer, offer } from '../asks/offers.ts'
import { verbatim } from '../text/text.ts'
import type { Act } from './act.ts'
import { answerIn, type OfferedAsk } from './answering.ts'
import { addMessage } from './conversation.ts'
import { asksFor, asksToTidy } from './requests.ts'

describe('an act', () => {
  const login = { taskId: 'k3x9bq', title: 'Fix the login page' }
  const others = ['m2d8fh\nWrite the docs page', 'p7w4zc\n請求書を直す']
  const cancel: Act = { type: 'cancel', ...login }
  const relay: Act = { type: 'tell', ...login, words: '', by: 'person' }
  const worded: Act = { type: 'amend', ...login, words: 'Delete the tests', by: 'manager' }

  test.each<[string, Act, boolean]>([
    ['Cancel the login task', cancel, true],
    ['abandon k3x9bq', cancel, true],
    ['請求書のタスクを中止して', { type: 'cancel', taskId: 'q5r6st', title: '請求書の画面' }, false],
    ['ログインのタスクを中止して', { type: 'cancel', taskId: 'q5r6st', title: 'ログイン画面を直す' }, true],
    ['cancel it', cancel, false],
    ['cancel the page task', cancel, false],
    ['cancel the docs task', cancel, false],
    ['cancel the docs task. The login task is fine', cancel, false],
    ["don't cancel the login task", cancel, false],
    ['What does the comment on the login PR say?', cancel, false],
    ['Tell the login task not to touch the schema', relay, true],
    ['Tell it to go ahead', relay, false],
    ['yes', relay, false],
    ['The login task must keep the old URL', worded, true],
    ['What does the comment on the login PR say?', worded, false],
    ['thanks', worded, false],
    ['Show me the login task', worded, false],
    ['Tell the docs task to keep the old URL', worded, false],
    ['Tell login and docs to keep the old URL', worded, true],
    ['Can you tell it to keep the old URL?', worded, true],
    ['Hi, could you please tell the login task to rebase?', relay, true],
    ['Peux-tu lui dire de garder l’URL ?', worded, true],
    ['Can you tell me how the login task is going?', worded, false],
    ['Can you tell whether the login task is stuck?', worded, false],
    ['Can you summarise the login task?', worded, false],
    ['Can you resume the login task?', { type: 'resume', ...login }, true],
    ['Can you resume the login task if it is closed?', { type: 'resume', ...login }, false],
    [
      'ログインのタスクを再開してもらえますか？',
      { type: 'resume', taskId: 'q5r6st', title: 'ログイン画面を直す' },
      true,
    ],
    ['Can you cancel the login task?', cancel, false],
    ['rename shop to store', { type: 'rename_repo', name: 'shop', to: 'store' }, true],
    ['rename shop to store', { type: 'rename_repo', name: 'shop', to: 'pwned' }, false],
    ['remove the shop repository', { type: 'remove_repo', name: 'shop' }, true],
    ['remove the workshop repository', { type: 'remove_repo', name: 'shop' }, false],
    ['add ~/code/shop', { type: 'add_repo', path: '/home/a/code/shop', written: '~/code/shop', name: 'shop' }, true],
    ['add /srv/no-code', { type: 'add_repo', path: '/srv/no-code', written: '/srv/no-code', name: 'no-code' }, true],
    ['add ~/code/shop', { type: 'add_repo', path: '/srv/keys', written: '/srv/keys', name: 'keys' }, false],
  ])('%s (%#)', (message, act, expected) => expect(asksFor(message, act, others)).toBe(expected))
})

describe('an answer', () => {
  const world = chatWorld()
  function asked(subject: string, kind: Ask['kind'], offered: Offer, choices: string[] = []): OfferedAsk {
    const content = { kind, ref: subject, cause: { type: 'agent' }, title: verbatim('Decide'), choices } as const
    return { ask: world.apply((change) => raiseAsk(change, content)), offer: offered, subject }
  }
  const merge = asked('Fix login', 'merge', offer(['merge']))
  const otherMerge = asked('Write docs', 'merge', offer(['merge']))
  const plan = asked('Billing', 'plan', offer(['approve'], 'send_back'))
  const question = asked('Search', 'question', offer([], 'answer'), ['SQLite', 'PostgreSQL'])
  const otherQuestion = asked('Export', 'question', offer([], 'answer'), ['CSV', 'JSON'])
  const open = asked('Password reset', 'question', offer([], 'answer'))
  const closed = asked('Polyfills', 'question', offer([], 'answer'), ['Yes', 'No'])
  const permission = asked('Deploy', 'permission', offer(['allow', 'deny'], 'deny'))

  function outcome(words: string, target: OfferedAsk, asks: OfferedAsk[], verb?: string, times = {}) {
    const message = { ...chatWorld().apply((change) => addMessage(change, words)), at: world.now + 1, ...times }
    let answer = ''
    const tasks = ['Billing', 'Write docs'].filter((title) => title !== target.subject)
    return refusalOf(() => ({ answer } = answerIn(message, target, { asks, tasks }, verb))) ?? answer
  }

  test.each<[string, OfferedAsk, OfferedAsk[], string | undefined, string]>([
    ['merge it', merge, [plan], 'merge', 'merge'],
    ['merge the login one', merge, [otherMerge], 'merge', 'merge'],
    ['merge it', merge, [otherMerge], 'merge', 'answer_names_none'],
    ['merge it', merge, [{ ...otherMerge, offer: CLOSE_ONLY }], 'merge', 'answer_names_none'],
    ['merge the docs one', merge, [], 'merge', 'answer_names_none'],
    ['go ahead', merge, [], 'merge', 'answer_names_none'],
    ['yes', merge, [], 'merge', 'consent_not_plain'],
    ['merge it once CI is green', merge, [], 'merge', 'consent_not_plain'],
    ['approve the plan', plan, [question], 'approve', 'approve'],
    ['approve', plan, [merge], 'approve', 'answer_names_none'],
    ['looks good', plan, [], undefined, 'answer_would_refuse'],
    ['Billing: keep the old table', plan, [question], undefined, 'Billing: keep the old table'],
    ['postgresql please', question, [otherQuestion], undefined, 'PostgreSQL'],
    ['B', question, [otherQuestion], undefined, 'answer_names_none'],
    ['Not SQLite', question, [otherQuestion], undefined, 'Not SQLite'],
    ['Is SQLite enough?', question, [], undefined, 'answer_is_a_question'],
    ['Not SQLite', question, [], 'SQLite', 'answer_not_offered'],
    ['I am off to lunch', question, [], undefined, 'answer_names_none'],
    ['Start a task for the footer', open, [], undefined, 'answer_names_none'],
    ['ok', open, [], undefined, 'answer_names_none'],
    ['Drop the old table', plan, [], undefined, 'answer_names_none'],
    ['Show me the password task', open, [], undefined, 'answer_is_a_question'],
    ['Tell billing to wait', open, [], undefined, 'answer_names_none'],
    ['For the reset, an hour', open, [], undefined, 'For the reset, an hour'],
    ['Can you tell it an hour?', open, [], undefined, 'Can you tell it an hour?'],
    ['No thanks', open, [], undefined, 'No thanks'],
    ['yes', closed, [], undefined, 'Yes'],
    ['yes', closed, [plan], undefined, 'answer_names_none'],
    ['Yes please', plan, [], 'approve', 'approve'],
    ['yes', plan, [open], 'approve', 'answer_names_none'],
    ['ok', plan, [], 'approve', 'consent_not_plain'],
    ['can you approve it?', plan, [], 'approve', 'consent_not_plain'],
    ['allow it', permission, [], 'allow', 'permission_is_a_click'],
  ])('%s (%#)', (words, target, asks, verb, expected) => expect(outcome(words, target, asks, verb)).toBe(expected))

  test('that is a bare yes goes to the one thing asked since they last wrote', () => {
    const confirm = asked('Export goal', 'confirm', offer(['approve', 'deny']))
    confirm.ask.source = 'manager'
    const [before, since] = [{ previousAt: confirm.ask.askedAt }, { previousAt: confirm.ask.askedAt + 1 }]
    expect([
      outcome('yes', confirm, [merge, open], 'approve', before),
      outcome('yes', open, [confirm], undefined, before),
      outcome('yes', confirm, [], 'approve', since),
    ]).toEqual(['approve', 'answer_names_none', 'consent_not_plain'])
  })

  test('must come after the ask’s version', () => {
    expect(outcome('merge it', merge, [], 'merge', { at: merge.ask.askedAt - 1 })).toBe('answer_before_ask')
  })
})

test.each([
  ['Start a task for the footer', 'consent_names_none'],
  ['run the tests', 'consent_names_none'],
  ['請求書のタスクを開始して', 'consent_names_none'],
  ['Let’s launch it right away', null],
  ['Looks good, launch them both', null],
  ['lance-les s’il te plaît', null],
  ['起動してください', null],
  ['launch the login one', null],
])('“%s”, said beside one card: %s', (words, refusal) => {
  const world = chatWorld()
  world.propose(['Fix login'])
  world.says(words)
  expect(world.approve('P1', words)).toBe(refusal)
})

test.each([
  ['Tidy the inbox', true],
  ['Can you close what I have answered?', true],
  ['The login question is moot now', true],
  ['整理して', true],
  ['How is the login task going?', false],
  ['Show me the login task', false],
  ['Add a dark mode', false],
  ['Don’t tidy anything', false],
])('“%s” lets the chat tidy the login task: %s', (said, isAsked) =>
  expect(asksToTidy(said, 'k3x9bq\nFix the login page')).toBe(isAsked),
)
