import { join } from 'node:path'
import { expect, test } from 'vitest'
import { launchWithToken } from './support/session-token.ts'
import { contentOf } from './support/shell-tasks.ts'
import { startVigie } from './support/vigie.ts'

test('a command agent is told where to work and how to report', async () => {
  const vigie = await startVigie()
  const { worktree, branch } = await vigie.launch({ prompt: 'echo "$VIGIE_PROTOCOL" > told' })
  await expect.poll(() => contentOf(join(worktree, 'told'))).toMatch(new RegExp(`${branch}.*vigie report finish`, 's'))
})

test('an answer has one effect however often it is sent, and every ended ask can be listed', async () => {
  const timings = { foldAfter: '1ms' }
  const vigie = await startVigie({ config: { timings } })
  const { id, token } = await launchWithToken(vigie)
  async function report(tool: string, input: object) {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
    const reply = await fetch(`${vigie.url}/api/report/${tool}`, {
      method: 'POST',
      headers,
      body: JSON.stringify(input),
    })
    return reply.json()
  }

  await report('ask', { question: 'Which colour?' })
  const ask = await vigie.ask(id, 'question')
  await expect.poll(() => vigie.call('GET /api/inbox')).toMatchObject({ lines: [], earlier: [{ taskId: id }] })
  const stale = vigie.call('POST /api/asks/{id}/answer', { id: ask.id, version: ask.version + 1 })
  await expect(stale).rejects.toMatchObject({ status: 409, code: 'ask_stale' })

  const outcomes = await Promise.allSettled([1, 2, 3].map(() => vigie.answer(ask, 'Teal')))
  const repeated = { reason: { status: 409, message: expect.stringMatching(/answered in Vigie/) } }
  expect(outcomes.filter(({ status }) => status === 'rejected')).toMatchObject([repeated, repeated])
  await vigie.until(id, { messages: [{ status: 'sent' }] })
  await expect.poll(() => vigie.heard(id).match(/Teal/g)).toEqual(['Teal'])

  expect(await report('resolve_ask', {})).toMatchObject({
    error: { code: 'report_no_such_ask', message: expect.stringContaining('Control: human') },
  })
  await report('ask', { question: 'Which size?' })
  await report('resolve_ask', {})
  const listed = (settled: number) => vigie.call('GET /api/inbox', { settled })
  expect(await listed(1)).toMatchObject({ settled: [{ title: 'Which size?' }], moreSettled: true })
  expect(await listed(2)).toMatchObject({ settled: [{}, { id: ask.id }], moreSettled: false })
})
