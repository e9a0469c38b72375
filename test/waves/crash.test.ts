import { existsSync, readFileSync, readlinkSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { git, writeFiles } from '../support/git.ts'
import { writeScript } from '../support/scratch.ts'
import { depositFiles, endDay, sharedSetup, subjects } from '../support/shared-checkout.ts'
import { startVigie } from '../support/vigie.ts'

const POINTS = ['commit-tree', 'update-ref', '--index-info', 'status']

test('a server killed as git makes a commit, moves the branch, updates the index or reports, commits once', async () => {
  const vigie = await startVigie(sharedSetup('', { 'theirs.txt': '' }))
  const { repo, folder } = vigie
  writeFiles(repo, { 'theirs.txt': 'staged' })
  git(repo, 'add', 'theirs.txt')
  for (const name of ['a', 'b']) await depositFiles(vigie, repo, { [name]: name })

  // Git runs on after the server's death, as it would.
  const [onPath, order] = [join(vigie.bin, 'git'), join(folder, 'kill-at')]
  const real = readlinkSync(onPath)
  rmSync(onPath)
  const killing = `case " $* " in *" $(cat '${order}' 2>/dev/null || echo never) "*) kill -KILL $PPID; rm '${order}';; esac`
  writeScript(onPath, `${killing}\nexec '${real}' "$@"`)
  for (const point of POINTS) {
    writeFiles(folder, { 'kill-at': point })
    await (point === POINTS[0] ? endDay(vigie) : vigie.start()).catch(() => null)
    await expect.poll(() => existsSync(order)).toBe(false)
    await vigie.kill()
  }

  await vigie.start()
  await expect.poll(async () => (await vigie.call('GET /api/queue')).tickets).toEqual([])
  expect((await vigie.call('GET /api/queue')).waves).toMatchObject([{ stoppedBecause: null }])
  expect([subjects(repo), git(repo, 'status', '--short')]).toEqual([['Write a', 'Write b'], 'M  theirs.txt'])
  expect(readFileSync(join(repo, 'theirs.txt'), 'utf8')).toBe('staged')
})
