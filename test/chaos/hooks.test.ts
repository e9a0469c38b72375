import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ASK, startWith } from '../contract/agents.ts'
import { journalCount } from '../support/shell-tasks.ts'
import { lockDatabase } from './lock-holder.ts'
import { size } from './size.ts'

const agents = size.isFull ? (['claude', 'codex'] as const) : (['codex'] as const)

test.each(agents)('%s works on through a locked database, and its reports arrive afterwards', async (agent) => {
  const { vigie, run, shows } = await startWith(agent, { config: { timings: { sweepEvery: '2s' } } })
  const id = await run([
    { shell: 'touch waiting; until [ -e go ]; do sleep 0.1; done' },
    { tool: 'milestone', input: { text: 'Made while locked' } },
    ASK,
    { say: 'Asked.' },
  ])
  const { worktree } = await vigie.until(id, { session: 'running' })
  await expect.poll(() => existsSync(join(worktree, 'waiting'))).toBe(true)

  const release = lockDatabase(vigie.home)
  writeFileSync(join(worktree, 'go'), '')
  await shows(id, 'Asked.')
  expect(await vigie.task(id)).toMatchObject({ milestone: null, asks: [] })
  release()

  await vigie.ask(id, 'question')
  expect(await journalCount(vigie, id, 'journal_milestone')).toBe(1)
})
