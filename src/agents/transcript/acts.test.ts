import { writeFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { claudeLine, fileOf, jsonLines, only, readToEnd } from '../../../test/fixtures/transcripts.ts'
import { claudeTranscript } from '../claude-code/transcript/index.ts'
import { codexTranscript } from '../codex/transcript/index.ts'

const pr = (number: number) => `https://github.com/acme/app/pull/${number}`
const ACTS = { acts: true }
const { call, result } = claudeLine
const item = (fields: object) => ({ type: 'event_msg', payload: { type: 'item_completed', item: fields } })

type Outcome = 'succeeded' | 'failed' | 'refused'

const WRITERS = {
  claude: {
    format: claudeTranscript,
    shell: (id: string, command: string, output: string, outcome: Outcome) => [
      call(id, 'Bash', { command }),
      result(id, output, outcome === 'refused' ? { toolDenialKind: 'user-rejected' } : {}, outcome !== 'succeeded'),
    ],
    tool: (id: string, name: string, output: string) => [call(id, `mcp__github__${name}`), result(id, output)],
  },
  codex: {
    format: codexTranscript,
    shell: (id: string, command: string, output: string, outcome: Outcome) => [
      item({
        type: 'CommandExecution',
        id,
        command: ['/bin/bash', '-lc', command],
        status: { succeeded: 'completed', failed: 'failed', refused: 'declined' }[outcome],
        exit_code: outcome === 'succeeded' ? 0 : 1,
        aggregated_output: output,
      }),
    ],
    tool: (id: string, tool: string, text: string) => [
      item({ type: 'McpToolCall', id, server: 'github', tool, status: 'completed', result: { content: [{ text }] } }),
    ],
  },
}

describe.each(Object.entries(WRITERS))('%s', (_, { format, shell, tool }) => {
  const lines = [
    ...shell('a', 'gh pr create --fill', pr(1), 'succeeded'),
    ...shell('b', 'gh pr create -H other', pr(2), 'failed'),
    ...shell('c', './ship.sh', '', 'refused'),
    ...shell('d', 'gh pr view 3', `[vigie:m1] ${pr(3)}`, 'succeeded'),
    ...tool('e', 'create_pull_request', JSON.stringify({ url: pr(4) })),
    ...tool('f', 'create_pull_request_review', JSON.stringify({ url: pr(5) })),
  ]

  test.for(['main', 'subagent'] as const)('tells what ran and what it created, in a %s transcript', async (role) => {
    const { facts } = await readToEnd(fileOf(jsonLines(lines)), format, null, role, ACTS)
    const ran = only(facts, 'command_ran')
    expect(ran.map(({ command }) => command)).toEqual(['gh pr create --fill', 'gh pr create -H other', 'gh pr view 3'])
    expect(facts[facts.indexOf(ran[0]) - 1]).toMatchObject({ type: 'dialog_closed', ref: 'a' })
    expect(only(facts, 'pr_created').map(({ url }) => url)).toEqual([pr(1), pr(4)])
    expect(only(facts, 'message_arrived')).toEqual([])
  })

  test('repeats neither when the file is rewritten', async () => {
    const path = fileOf(jsonLines(lines))
    const { cursor } = await readToEnd(path, format, null, 'main', ACTS)
    writeFileSync(path, `{}\n${jsonLines([...lines, ...shell('g', 'ls', '', 'succeeded')])}`)
    const { facts } = await readToEnd(path, format, cursor, 'main', ACTS)
    expect([...only(facts, 'command_ran'), ...only(facts, 'pr_created')]).toMatchObject([{ command: 'ls' }])
  })
})

test('Claude Code’s calls that never end are not kept without limit', async () => {
  const calls = Array.from({ length: 500 }, (_, id) => call(`c${id}`, 'Bash', { command: 'x'.repeat(10_000) }))
  const { cursor } = await readToEnd(fileOf(jsonLines(calls)), claudeTranscript, null, 'main', ACTS)
  expect(JSON.stringify(cursor).length).toBeLessThan(300_000)
})
