import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import {
  claudeLine,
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
import { claudeTranscript, subagentTranscripts } from './index.ts'

const { user, assistant, reply, call, result, failure } = claudeLine
const text = (words: string) => ({ type: 'text', text: words })
const queue = (operation: string, content?: string) => ({ type: 'queue-operation', operation, content })
const system = (subtype: string, more = {}) => ({ type: 'system', subtype, ...more })

async function recorded(name: string) {
  return (await readToEnd(recording('claude-code', name), claudeTranscript)).facts
}

async function factsOf(...lines: object[]) {
  return (await readToEnd(fileOf(jsonLines(lines)), claudeTranscript)).facts
}

describe('recordings', () => {
  test('tell typing from pasted messages, queued or withdrawn', async () => {
    const facts = await recorded('queue')
    expect(typedTexts(facts).slice(0, 4)).toEqual([
      'Work [[busy]]',
      'typed while busy',
      'Think [[think]]',
      'typed during last model call',
    ])
    expect(only(facts, 'typing')).toHaveLength(2)
    expect(only(facts, 'message_queued').map(({ id }) => id)).toEqual(['m6', 'm7'])
    const arrived = only(facts, 'message_arrived')
    expect(arrived.map(({ id }) => id)).toEqual(['m1', 'm2', 'm3', 'm4', 'm5', 'm6'])
    // Both were written at the start of a five-second command, and taken at its end.
    expect(arrived[5].at - only(facts, 'typed')[1].at).toBeGreaterThan(3000)
  })

  test('prove messages from the socket and from hooks, a hook’s denial included', async () => {
    const ids = async (name: string) => only(await recorded(name), 'message_arrived').map(({ id }) => id)
    expect(await ids('socket')).toEqual(['m1', 'm2', 'm3', 'm4', 'm6'])
    expect(await ids('hooks')).toEqual(expect.arrayContaining(['c1', 'c2', 'c3', 's1', 's2']))
    expect(await ids('hooks')).toContain('a1')
  })

  test('tell how each plan ended', async () => {
    const facts = await recorded('plan')
    expect(dialogOutcomes(facts)).toEqual([
      { verdict: 'dropped', by: 'terminal', answers: [] },
      { verdict: 'refused', by: 'terminal', answers: ['Add a rollback step'] },
      { verdict: 'granted', by: 'terminal', answers: [] },
      { verdict: 'granted', by: 'terminal', answers: [] },
    ])
    expect(only(facts, 'mode').map(({ mode }) => mode)).toEqual(['plan', 'full', 'default'])
  })

  test('tell how each question and permission ended', async () => {
    const facts = await recorded('question-and-permission')
    expect(only(facts, 'dialog_opened')[0].dialog).toMatchObject({
      questions: [{ text: 'Which database?', multiple: false, choices: [{ label: 'SQLite' }, { label: 'Postgres' }] }],
    })
    expect(only(facts, 'dialog_closed').map(({ outcome }) => outcome)).toEqual([
      { verdict: 'granted', by: 'terminal', answers: ['Postgres'] },
      { verdict: 'granted', by: 'vigie', answers: ['Neither, use files'] },
      { verdict: 'granted', by: 'unknown', answers: [] },
      { verdict: 'granted', by: 'vigie', answers: [] },
      { verdict: 'refused', by: 'vigie', answers: ['Not now.'] },
      { verdict: 'refused', by: 'terminal', answers: [] },
    ])
    expect(isTurnOpen(facts)).toBe(true)
  })

  test('leave commands and summaries out of what was typed', async () => {
    expect(typedTexts(await recorded('shell-and-compact'))).toEqual(['First', 'Second', 'After resume'])
  })

  test('end the turn at an API failure', async () => {
    const facts = await recorded('api-errors')
    expect(only(facts, 'api_failure')).toHaveLength(3)
    expect([isTurnOpen(facts), only(facts, 'wrote')]).toEqual([false, []])
  })

  test('name side files, even a sub-agent’s that appears late', async () => {
    const path = fileOf(readFileSync(recording('claude-code', 'subagent-and-background')))
    const first = await readToEnd(path, claudeTranscript)
    expect(only(first.facts, 'side_file')).toMatchObject([
      { file: { role: 'background', path: expect.stringMatching(/b0ngs9u1w\.output$/) } },
    ])
    expect(await subagentTranscripts(path)).toEqual([])

    const child = join(dirname(path), 'main', 'subagents', 'agent-a0b341dad03c34e8e.jsonl')
    mkdirSync(dirname(child), { recursive: true })
    writeFileSync(
      child,
      jsonLines(
        [user('Check'), call('a', 'Bash'), result('a', ''), reply('m')].map((line) => ({ ...line, isSidechain: true })),
      ),
    )
    const { facts } = await readToEnd(path, claudeTranscript, first.cursor)
    expect(facts).toEqual([{ type: 'side_file', file: { path: child, role: 'subagent' } }])
    expect(await subagentTranscripts(path)).toEqual([child])
    const own = await readToEnd(child, claudeTranscript, null, 'subagent')
    expect(own.facts.map(({ type }) => type)).toEqual(['dialog_closed', 'wrote', 'tokens'])
  })
})

test.each([
  ['a paste', user('\n<pasted_content id="1">\na\nb\n</pasted_content id="1">\n'), ['a\nb']],
  ['editor context', user([text('<ide_opened_file>a.ts</ide_opened_file>'), text('Fix it')]), ['Fix it']],
  ['a reminder', user('<system-reminder>x</system-reminder>\nFix it'), ['Fix it']],
  ['an image', user([{ type: 'image' }, text('This one')]), ['This one']],
  ['markup', user('<div> is broken'), ['<div> is broken']],
  ['a path', user('/var/log is full'), ['/var/log is full']],
  ['a headless prompt', user('Go', { promptSource: 'sdk' }), ['Go']],
  ['a bare command', user('/compact'), []],
  ['a skill', user('<command-message>review</command-message>'), []],
  ['a teammate', user('<teammate-message teammate_id="a">Hi</teammate-message>'), []],
  ['an unmarked notification', user('<task-notification>x</task-notification>'), []],
  ['a resumed limit', user('Continue', { origin: { kind: 'auto-continuation' } }), []],
  ['an approved plan', user('Implement this', { planContent: '# Plan' }), []],
  ['a sub-agent’s prompt', user('Look', { isSidechain: true }), []],
])('what was typed, given %s', async (_, line, typed) => {
  expect(typedTexts(await factsOf(line))).toEqual(typed)
})

test.each([
  ['a last text with no stop reason', [assistant([text('Done')])], false],
  ['a thought', [assistant([{ type: 'thinking' }])], true],
  ['text before a call', [assistant([text('Looking')], { stop_reason: 'tool_use' })], true],
  ['a retry', [system('api_error')], true],
  ['automatic compaction', [system('compact_boundary'), user('Summary', { isCompactSummary: true })], true],
  ['an interrupt', [call('a', 'Bash'), user([text('[Request interrupted by user]')])], false],
  [
    'a hook that refuses to stop',
    [reply('m'), user('Stop hook feedback:\nx', { isMeta: true }), system('stop_hook_summary', { hookErrors: ['x'] })],
    true,
  ],
  ['a local command', [reply('m'), user('<command-name>/cost</command-name>')], false],
  ['a shell command', [reply('m'), user('<bash-input>ls</bash-input>'), user('<bash-stdout></bash-stdout>')], false],
  ['a skill', [reply('m'), user('<command-message>review</command-message>')], true],
  ['a notification', [reply('m'), user('<task-notification>x</task-notification>')], true],
  ['a sub-agent’s reply in the same file', [call('a', 'Task'), { ...reply('m'), isSidechain: true }], true],
])('whether the turn is open after %s', async (_, lines, open) => {
  expect(isTurnOpen(await factsOf(user('Go'), ...lines))).toBe(open)
})

test('a queued message counts once, from when it was typed, in old versions too', async () => {
  const start = [user('Go', { version: '2.0.50' }), queue('enqueue', 'Also this')]
  const attachment = { type: 'attachment', attachment: { type: 'queued_command', prompt: 'Also this' } }
  for (const rest of [[queue('remove')], [queue('remove'), attachment], [queue('dequeue'), user('Also this')]]) {
    expect(only(await factsOf(...start, ...rest), 'typed').slice(1)).toEqual([
      { type: 'typed', at: second(1), text: 'Also this' },
    ])
  }
  expect(typedTexts(await factsOf(...start, queue('popAll')))).toEqual(['Go'])
})

test('a command that failed was still granted, and an interrupt drops what was pending', async () => {
  const facts = await factsOf(
    result('a', 'Exit code 1', {}, true),
    call('p', 'ExitPlanMode'),
    user('[Request interrupted by user]'),
  )
  expect(only(facts, 'dialog_closed').map(({ outcome }) => outcome.verdict)).toEqual(['granted', 'dropped'])
})

test('counts a message’s tokens once, at their highest, cache reads aside', async () => {
  const usage = { input_tokens: 100, cache_creation_input_tokens: 20, cache_read_input_tokens: 9000, output_tokens: 3 }
  expect(
    tokenTotal(await factsOf(reply('a', 1), assistant([], { id: 'b', usage }), reply('a', 7), reply('a', 7))),
  ).toBe(130)
})

test('follows both kinds of to-do list', async () => {
  const todos = [{ content: 'Write', status: 'completed' }]
  expect(only(await factsOf(call('a', 'TodoWrite', { todos })), 'steps')[0].steps).toEqual([
    { text: 'Write', status: 'done' },
  ])
  const created = ['1', '2', '3'].map((id) =>
    result(id, '', { toolUseResult: { task: { id, subject: `Step ${id}` } } }),
  )
  const facts = await factsOf(
    ...created,
    call('b', 'TaskUpdate', { taskId: '1', status: 'in_progress' }),
    call('c', 'TaskUpdate', { taskId: '2', status: 'deleted' }),
  )
  expect(only(facts, 'steps')[0].steps).toEqual([
    { text: 'Step 1', status: 'active' },
    { text: 'Step 3', status: 'pending' },
  ])
})

test.each([
  ['Limit reached|1767240000', {}, '2026-01-01T04:00:00Z'],
  ['Limit · resets 3pm (Europe/Paris)', {}, '2026-01-01T14:00:00Z'],
  ['Limit · resets 8:30am (Asia/Tokyo)', {}, '2026-01-01T23:30:00Z'],
  ['Limit · resets 12am (America/New_York)', {}, '2026-01-01T05:00:00Z'],
  ['Limit · resets Apr 2 at 3pm (Europe/Paris)', {}, '2026-04-02T13:00:00Z'],
  ['Limit · resets 3pm (Europe/Paris)', { quotaLimits: { resetsAt: 1767240000 } }, '2026-01-01T04:00:00Z'],
  ['Limit · resets 3pm (Nowhere/Known)', {}, null],
])('reads the reset time of "%s"', async (message, more, iso) => {
  expect(only(await factsOf(failure(message, more)), 'api_failure')[0].resetsAt).toBe(iso && Date.parse(iso))
})
