import { copyFileSync, mkdirSync, rmSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import {
  dialogOutcomes,
  fileOf,
  isTurnOpen,
  jsonLines,
  only,
  readToEnd,
  recording,
  second,
  tokenTotal,
  typedTexts,
} from '../../../../test/fixtures/transcripts.ts'
import { scratchFolder } from '../../../../test/support/scratch.ts'
import { isReadWhole } from '../../transcript/read.ts'
import { codexTranscript } from './index.ts'

const event = (type: string, more = {}) => ({ type: 'event_msg', payload: { type, ...more } })
const item = (type: string, more = {}) => event('item_completed', { item: { type, ...more } })
const response = (payload: object) => ({ type: 'response_item', payload })
const message = (role: string, text: string) => ({ type: 'message', role, content: [{ type: 'input_text', text }] })
const prompt = (text: string, more = {}) => item('UserMessage', { content: [{ text }], ...more })
const oldPrompt = (text: string) => event('user_message', { message: text })
const start = (mode = 'default') => event('task_started', { collaboration_mode_kind: mode })

async function recorded(name: string) {
  return (await readToEnd(recording('codex', name), codexTranscript)).facts
}

async function factsOf(...lines: object[]) {
  return (await readToEnd(fileOf(jsonLines(lines)), codexTranscript)).facts
}

describe('recordings', () => {
  test('follow a question, then a plan to its approval', async () => {
    const facts = await recorded('plan')
    expect(only(facts, 'dialog_opened').map(({ dialog }) => dialog)).toMatchObject([
      { kind: 'question', blocking: true, questions: [{ text: 'Which database?' }] },
      { kind: 'plan', plan: expect.stringContaining('# Add a greeting') },
    ])
    expect(dialogOutcomes(facts)).toEqual([
      { verdict: 'granted', by: 'unknown', answers: ['Postgres'] },
      { verdict: 'granted', by: 'terminal', answers: [] },
    ])
    expect(only(facts, 'mode').map(({ mode }) => mode)).toEqual(['plan', 'full'])
  })

  test('count steers as typed, and the reply to an asynchronous question as its answer', async () => {
    const facts = await recorded('steer-and-async-question')
    expect(typedTexts(facts)).toEqual(['@@busy 6', 'Steered with Enter.', 'Queued with Tab.', '@@askasync', '@@slow 9'])
    expect(only(facts, 'dialog_opened')).toMatchObject([{ dialog: { blocking: false } }])
    expect(dialogOutcomes(facts)).toEqual([{ verdict: 'granted', by: 'terminal', answers: ['Postgres'] }])
    expect(isTurnOpen(facts)).toBe(false)
  })

  test('give a reset time for the usage limit alone, and count a repeated total once', async () => {
    const facts = await recorded('api-errors')
    expect(only(facts, 'api_failure').map(({ resetsAt }) => resetsAt)).toEqual([
      1_900_000_000_000,
      null,
      null,
      null,
      null,
    ])
    expect(tokenTotal(facts)).toBe(1030)
  })

  test('give steps and finished commands in code mode', async () => {
    const facts = await recorded('tools')
    expect(only(facts, 'steps')[0].steps).toEqual([
      { text: 'Write the file', status: 'active' },
      { text: 'Open the PR', status: 'pending' },
    ])
    expect(only(facts, 'dialog_closed').map(({ ref }) => ref)).toContain('exec-fb70fed9-33fe-48f8-9ad5-3be7138f2dee')
  })

  test('find a sub-agent filed under another day, and skip its copied history', async () => {
    const root = scratchFolder()
    const parent = join(root, '2026/11/30/rollout-parent.jsonl')
    const child = join(root, '2026/12/25/rollout-2026-12-25T05-34-29-01a2abb1-8d3b-7632-840e-e3174e624d62.jsonl')
    for (const path of [parent, child]) mkdirSync(dirname(path), { recursive: true })
    copyFileSync(recording('codex', 'subagent-parent'), parent)
    copyFileSync(recording('codex', 'subagent-child'), child)
    const { facts } = await readToEnd(parent, codexTranscript)
    expect(only(facts, 'side_file').map(({ file }) => file)).toEqual([{ path: child, role: 'subagent' }])
    const own = await readToEnd(child, codexTranscript, null, 'subagent')
    expect(own.facts).toMatchObject([{ type: 'wrote' }, { type: 'tokens', count: 1030 }])
  })

  test('look for a sub-agent that never appears for five minutes, and no longer', async () => {
    const parent = join(scratchFolder(), 'rollout-parent.jsonl')
    copyFileSync(recording('codex', 'subagent-parent'), parent)
    const { cursor } = await readToEnd(parent, codexTranscript)
    expect(isReadWhole(parent, cursor)).toBe(false)
    vi.setSystemTime(Date.now() + 5 * 60_000 + 1000)
    onTestFinished(() => void vi.useRealTimers())
    expect(isReadWhole(parent, cursor)).toBe(true)
  })

  test('find a sub-agent that appears in a folder which had long been still', async () => {
    const folder = join(scratchFolder(), '2026/12/25')
    const child = join(folder, 'rollout-child.jsonl')
    mkdirSync(folder, { recursive: true })
    const stillAt = statSync(folder).ctimeMs
    vi.setSystemTime(Date.now() + 60_000)
    onTestFinished(() => void vi.useRealTimers())
    const find = () => codexTranscript.findSubagent(join(folder, 'rollout-parent.jsonl'), 'child')
    expect(await find()).toBeNull()
    // Within one tick of the system's clock, the folder would keep its time.
    while (statSync(folder).ctimeMs === stillAt) {
      rmSync(child, { force: true })
      copyFileSync(recording('codex', 'subagent-child'), child)
    }
    expect(await find()).toBe(child)
  })
})

test('takes injected context to be in the model’s view only from the next count of tokens', async () => {
  const injected = (id: string) => response(message('developer', `[vigie:${id}] Context`))
  const facts = await factsOf(injected('m1'), event('token_count'), event('token_count'), injected('m2'))
  expect(only(facts, 'message_in_view').map(({ id }) => id)).toEqual(['m1'])
})

test('proves a message by its client id or its marker, never by output', async () => {
  const facts = await factsOf(
    prompt('Hello', { client_id: 'vigie:m1' }),
    response(message('user', '[vigie:m2] Pasted')),
    prompt('[vigie:m2] Pasted'),
    response(message('developer', '[vigie:m3] Context')),
    response(message('assistant', '[vigie:m4]')),
    response({ type: 'function_call_output', call_id: 'a', output: '[vigie:m5]' }),
  )
  expect(only(facts, 'message_arrived').map(({ id }) => id)).toEqual(['m1', 'm2', 'm3'])
  expect(typedTexts(facts)).toEqual([])
})

test('a plan outlives its turn, and the next one settles it by its mode', async () => {
  const planned = [start('plan'), item('Plan', { id: 'p', text: '# Plan' }), event('task_complete')]
  const outcome = async (...lines: object[]) => dialogOutcomes(await factsOf(...planned, ...lines))[0]
  expect(await outcome()).toBeUndefined()
  expect(await outcome(start('plan'), prompt('Shorter'))).toEqual({
    verdict: 'refused',
    by: 'terminal',
    answers: ['Shorter'],
  })
  expect(await outcome(start(), prompt('Go', { client_id: 'vigie:m1' }))).toMatchObject({
    verdict: 'granted',
    by: 'vigie',
  })
})

test('an interrupt drops a question, and a declined command is refused', async () => {
  const question = {
    type: 'function_call',
    name: 'request_user_input',
    call_id: 'q',
    arguments: '{"questions":[{"id":"a"}]}',
  }
  const facts = await factsOf(
    item('CommandExecution', { id: 'c', status: 'declined' }),
    response(question),
    event('turn_aborted'),
  )
  expect(only(facts, 'dialog_closed').map(({ outcome }) => outcome.verdict)).toEqual(['refused', 'dropped'])
})

test.each([
  ['a prompt on three lines', [response(message('user', 'Go')), oldPrompt('Go'), prompt('Go')], ['Go']],
  ['the same words twice', [oldPrompt('Go'), oldPrompt('Go')], ['Go', 'Go']],
  ['editor context', [oldPrompt('# Context from my IDE setup:\na.ts\n## My request for Codex:\nFix it\n')], ['Fix it']],
  ['the environment', [oldPrompt('<environment_context>x</environment_context>')], []],
  ['a shell command', [response(message('user', '<user_shell_command>ls</user_shell_command>'))], []],
  ['a goal', [prompt('<codex_internal_context source="goal">x</codex_internal_context>')], []],
  [
    'a review',
    [event('entered_review_mode'), oldPrompt('Review'), event('exited_review_mode'), oldPrompt('Go')],
    ['Go'],
  ],
])('what was typed, given %s', async (_, lines, typed) => {
  expect(typedTexts(await factsOf(...lines))).toEqual(typed)
})

test('infers turns where no event marks them', async () => {
  const replied = [oldPrompt('Go'), response(message('assistant', 'Done'))]
  expect(isTurnOpen(await factsOf(...replied))).toBe(false)
  expect(isTurnOpen(await factsOf(...replied, response({ type: 'function_call', name: 'shell' })))).toBe(true)
  expect(isTurnOpen(await factsOf(start(), ...replied))).toBe(true)
})

test('reads the oldest, unwrapped rollouts', async () => {
  const lines = [
    { id: 'old', timestamp: '2026-01-01T00:00:00.000Z', instructions: null },
    { record_type: 'state' },
    message('user', '<environment_context>\n<cwd>/repo</cwd></environment_context>'),
    message('user', 'Go'),
    { type: 'function_call', name: 'update_plan', arguments: '{"plan":[{"step":"Look","status":"completed"}]}' },
    message('assistant', 'Done'),
  ]
  const { facts, cursor } = await readToEnd(
    fileOf(lines.map((line) => JSON.stringify(line)).join('\n')),
    codexTranscript,
  )
  expect(only(facts, 'typed')).toEqual([{ type: 'typed', at: second(0), text: 'Go' }])
  expect(only(facts, 'steps')[0].steps).toEqual([{ text: 'Look', status: 'done' }])
  expect(isTurnOpen(facts)).toBe(false)
  expect(cursor.progress.header).toMatchObject({ conversation: 'old', cwd: '/repo' })
})

test('does not count the total that a fork inherits, nor a failure told twice', async () => {
  const usage = (total: number) =>
    event('token_count', {
      info: { total_token_usage: { input_tokens: total }, last_token_usage: { input_tokens: 10 } },
    })
  const error = { message: 'Down' }
  const facts = await factsOf(
    start(),
    usage(5000),
    usage(5010),
    event('error', error),
    event('task_complete', { error }),
  )
  expect([tokenTotal(facts), only(facts, 'api_failure').length]).toEqual([20, 1])
})
