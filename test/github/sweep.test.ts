import { readFileSync, readlinkSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commitFile } from '../support/git.ts'
import { startHosted } from './rig.ts'

test('the sweep runs no git for a branch that has not moved, and a later commit is still seen', async () => {
  const { vigie, offered, published, twoRounds } = await startHosted({ timings: { sweepEvery: '200ms' } })
  const { id, worktree } = await published()
  const [link, log] = [join(vigie.bin, 'git'), join(vigie.folder, 'git.log')]
  const script = `#!/bin/sh\necho "$*" >> ${log}\nexec ${readlinkSync(link)} "$@"\n`
  rmSync(link)
  writeFileSync(link, script, { mode: 0o755 })

  async function callsInTwoRounds() {
    writeFileSync(log, '')
    await twoRounds(id)
    return readFileSync(log, 'utf8')
  }
  await expect.poll(callsInTwoRounds).toBe('')

  await offered(id, { head: commitFile(worktree, 'b', 'b') })
  expect(readFileSync(log, 'utf8')).toContain('push')
})
