import { appendFileSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commitFile, git } from './support/git.ts'
import { launchScript, script } from './support/shell-tasks.ts'
import { startVigie } from './support/vigie.ts'

async function certifiedWithNoSweep() {
  const vigie = await startVigie({ config: { timings: { sweepEvery: '1h' } } })
  const { id } = await launchScript(vigie, script.commit('a.txt'), script.finish)
  return { vigie, task: await vigie.until(id, { asks: [{ kind: 'merge' }] }) }
}

test('a commit is seen though the branch was read between git’s log of it and its move', async () => {
  const { vigie, task } = await certifiedWithNoSweep()
  const { id, worktree, branch, prs } = task
  const later = git(worktree, 'commit-tree', 'HEAD^{tree}', '-p', 'HEAD', '-m', 'Later')
  const [log, ref] = ['.git/logs', '.git'].map((folder) => join(vigie.repo, folder, 'refs/heads', branch))
  const lastEntry = readFileSync(log, 'utf8').trimEnd().split('\n').at(-1)

  // Git's own two steps, with a look in between.
  appendFileSync(log, `${lastEntry.replace(/^\w+ (\w+)/, `$1 ${later}`)}\n`)
  await expect.poll(async () => (await vigie.task(id)).prs[0].checkedAt).not.toBe(prs[0].checkedAt)
  writeFileSync(`${ref}.lock`, `${later}\n`)
  renameSync(`${ref}.lock`, ref)
  await vigie.until(id, { prs: [{ head: later }], certificate: null })
})

test('a commit is seen on a branch that git has packed', async () => {
  const { vigie, task } = await certifiedWithNoSweep()
  git(vigie.repo, 'pack-refs', '--all')
  const later = commitFile(task.worktree, 'later.txt', 'later')
  await vigie.until(task.id, { prs: [{ head: later }], certificate: null })
})
