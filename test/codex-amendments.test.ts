import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startWith } from './contract/agents.ts'
import { deferred } from './support/deferred.ts'

const WAIT = { shell: 'touch began; until [ -e go ]; do sleep 0.1; done' }

// Codex calls the model again as the script yields, which races with the hook that brings the amendment.
test.each([0, 40, 80])('no call runs on an unread amendment when a script yields %i ms into its call', async (ms) => {
  const { vigie, run, timesHeard, rests } = await startWith('codex')
  const amended = deferred()
  const code = `const call = Promise.allSettled([tools.exec_command({ cmd: 'touch held' })])
await new Promise((resolve) => setTimeout(resolve, ${ms}))
yield_control()
await call`
  const id = await run([{ shell: 'touch first' }, { code, until: amended.promise }, WAIT, WAIT, { say: 'Resting.' }])
  const { worktree } = await vigie.until(id, { session: 'running' })
  const exists = (name: string) => existsSync(join(worktree, name))
  await expect.poll(() => exists('first')).toBe(true)
  await vigie.call('POST /api/tasks/{id}/amendments', { id, text: 'Use SQLite' })
  amended.resolve()

  await expect.poll(() => exists('began')).toBe(true)
  expect([exists('held'), timesHeard(id, 'Use SQLite')]).toEqual([false, 1])
  writeFileSync(join(worktree, 'go'), '')
  await rests(id, 'Resting.')
})
