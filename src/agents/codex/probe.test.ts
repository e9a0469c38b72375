import { mkdirSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratchFolder } from '../../../test/support/scratch.ts'
import { recentTranscripts } from './probe.ts'

const HOUR_MS = 3_600_000

test('recent rollouts are main threads that were written lately, whichever day they began', async () => {
  const home = scratchFolder()
  function rollout(day: string, name: string, payload: object, ageMs = 0) {
    const path = join(home, '.codex/sessions', day, `rollout-${name}.jsonl`)
    mkdirSync(join(path, '..'), { recursive: true })
    writeFileSync(path, `${JSON.stringify({ type: 'session_meta', payload })}\n`)
    utimesSync(path, new Date(), new Date(Date.now() - ageMs))
    return path
  }
  const longRunning = rollout('2024/01/02', 'long', { source: 'cli', instructions: '"thread_source":"subagent"' })
  rollout('2026/05/06', 'stale', { source: 'cli' }, 2 * HOUR_MS)
  rollout('2026/05/06', 'child', { source: { subagent: 'review' } })
  rollout('2026/05/06', 'worker', { thread_source: 'subagent' })
  const found = async (env) =>
    (await recentTranscripts({ command: [], env }, Date.now() - HOUR_MS)).map(({ path }) => path)

  expect(await found({ HOME: home })).toEqual([longRunning])
  expect(await found({ HOME: '/nowhere', CODEX_HOME: join(home, '.codex') })).toEqual([longRunning])
  expect(await found({ HOME: home, CODEX_HOME: join(home, 'none') })).toEqual([])
})
