import { appendFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { expect, test } from 'vitest'
import {
  claudeLine,
  fileOf,
  jsonLines,
  readToEnd,
  recording,
  second,
  typedTexts,
} from '../../../test/fixtures/transcripts.ts'
import { claudeTranscript } from '../claude-code/transcript/index.ts'
import { codexTranscript } from '../codex/transcript/index.ts'
import { summariseTranscript } from './summary.ts'

const { user, reply, call, failure } = claudeLine

function summarise(path: string) {
  return summariseTranscript(path, { claude: claudeTranscript, codex: codexTranscript })
}

test('sums up a transcript, and gives a cursor to read on from', async () => {
  const path = fileOf(
    jsonLines([
      user('Plan it', { cwd: '/repo', version: '2.1.1' }),
      { type: 'custom-title', customTitle: 'Mine' },
      { type: 'ai-title', aiTitle: 'Guessed' },
      reply('m'),
      call('p', 'ExitPlanMode', { plan: '# Plan' }),
    ]),
  )
  const { cursor, ...summary } = await summarise(path)
  expect(summary).toEqual({
    agent: 'claude',
    conversation: 'one',
    cwd: '/repo',
    version: '2.1.1',
    title: 'Mine',
    subagent: false,
    turn: 'open',
    typed: [{ at: '2026-01-01T00:00:00.000Z', text: 'Plan it' }],
    dialogs: [{ at: second(4), dialog: { kind: 'plan', ref: 'p', plan: '# Plan' } }],
    steps: [],
    tokens: 10,
    startedAt: second(0),
    lastWroteAt: second(4),
    apiFailure: null,
    skippedLines: 0,
  })
  appendFileSync(path, jsonLines([user('Next')], 9))
  expect(typedTexts((await readToEnd(path, claudeTranscript, cursor)).facts)).toEqual(['Next'])
})

test('tells a Codex sub-agent from its parent', async () => {
  const parent = await summarise(recording('codex', 'subagent-parent'))
  const child = await summarise(recording('codex', 'subagent-child'))
  expect(parent).toMatchObject({ agent: 'codex', subagent: false, version: '0.177.3', cwd: '/home/dev/project-wt' })
  expect(child).toMatchObject({
    subagent: true,
    typed: [],
    turn: 'ended',
    conversation: '01a2abb1-8d3b-7632-840e-e3174e624d62',
  })
})

test('shows a failure only while it is the last thing that happened', async () => {
  const failed = [user('Go'), reply('m'), failure('Down')]
  expect((await summarise(fileOf(jsonLines(failed)))).apiFailure).toMatchObject({ message: 'Down' })
  expect((await summarise(fileOf(jsonLines([...failed, user('Again')])))).apiFailure).toBeNull()
})

test('refuses a missing file, a folder, and a file that is no transcript', async () => {
  const empty = fileOf('')
  for (const [path, code] of [
    [`${empty}.gone`, 'transcript_not_found'],
    [dirname(empty), 'transcript_not_a_file'],
    [empty, 'transcript_not_recognised'],
    [fileOf('# Notes\n{"type":"user","name":"x"}\n'), 'transcript_not_recognised'],
  ]) {
    await expect(summarise(path)).rejects.toMatchObject({ text: { code }, message: expect.stringContaining(path) })
  }
})
