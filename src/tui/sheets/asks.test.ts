import { afterEach, expect, test, vi } from 'vitest'
import { ApiError } from '../../client/client.ts'
import { textOf } from '../rows/row.ts'
import { createStack } from './stack.ts'

afterEach(() => void vi.useRealTimers())

const button = (answer: string, confirm: string | null = null) => ({ answer, label: answer, hint: null, confirm })
const PERMISSION = { kind: 'permission', title: 'Bash', buttons: [button('allow'), button('deny')] }

/** One ask, opened from the list, over a server that only records what it is sent. */
function opened(fields: object, refusal?: ApiError) {
  const ask = { id: 'a-1', version: 1, choices: [], buttons: [], createdAt: new Date().toISOString(), ...fields }
  const sent = []
  const call = async (_route, input) => (refusal ? Promise.reject(refusal) : sent.push(input))
  const mirror = { asks: [{ name: 'Task', ask }], canWrite: true, call, refresh: async () => {} }
  const stack = createStack(mirror, { passages: [] }, () => {})
  const screen = () => stack.top()?.view({ width: 40, height: 16 }).rows.map(textOf).join('\n')
  function press(...keys) {
    for (const key of keys) {
      screen()
      stack.top().press(typeof key === 'string' ? { name: key } : key, 40)
    }
  }
  const revise = (change: object) => (mirror.asks = [{ name: 'Task', ask: { ...ask, version: 2, ...change } }])
  stack.toggle('asks')
  press('enter')
  return { sent, screen, press, revise, mirror }
}

test('a command is shown exactly, and cannot be allowed before its end has been on screen', () => {
  const lines = ['echo \u202egpj.exe\x1b[2K', ...Array(20).fill('true'), 'rm -r build']
  const { sent, screen, press } = opened({ ...PERMISSION, text: lines.join('\n') })
  expect(screen()).toContain(' 1 │ echo \\u{202e}gpj.exe\\u{1b}[2K')
  expect(screen().split('\n').length).toBeLessThanOrEqual(16)
  press('down', 'enter')
  expect(screen()).toContain('Read it to its end')
  expect(sent).toEqual([])
  press('pagedown', 'pagedown', 'pagedown')
  expect(screen()).toContain('22 │ rm -r build')
  press('enter')
  expect(sent).toEqual([{ id: 'a-1', version: 1, answer: 'allow', asText: false }])
})

test('keys meant for one version do not answer the next', () => {
  vi.useFakeTimers()
  const { sent, screen, press, revise } = opened({ ...PERMISSION, text: 'ls' })
  press('down')
  revise({ text: 'rm -r build' })
  press('enter', 'down', 'enter')
  expect(screen()).toContain('just changed')
  vi.runAllTimers()
  press('enter')
  expect(sent).toEqual([])
  press('down', 'enter')
  expect(sent).toMatchObject([{ version: 2 }])
})

test('a confirmation starts on Cancel, and holds the version that it was asked about', () => {
  const { sent, screen, press, revise } = opened({ kind: 'merge', title: 'Merge', buttons: [button('merge', 'Sure?')] })
  press('down', 'enter')
  expect(screen()).toMatch(/Sure\?.*❯ Cancel/s)
  press('enter', 'enter')
  revise({})
  expect(sent).toEqual([])
  press('up', 'enter')
  expect(sent).toMatchObject([{ answer: 'merge', version: 1 }])
})

test('free text is never taken for a choice', () => {
  const { sent, press } = opened({ ...PERMISSION, text: 'ls', reply: 'Deny, and say why' })
  press({ name: 'text', text: 'allow' }, 'enter')
  expect(sent).toMatchObject([{ answer: 'allow', asText: true }])
})

test('what was typed stays when the ask was settled elsewhere', async () => {
  const refusal = new ApiError(409, 'ask_answered', 'Answered on the page.')
  const { screen, press, mirror } = opened({ kind: 'question', title: 'Which?', reply: 'Answer' }, refusal)
  press({ name: 'text', text: 'The second' })
  mirror.asks = []
  press('enter')
  await expect.poll(screen).toMatch(/settled elsewhere.*The second.*Answered on the page/s)
})
