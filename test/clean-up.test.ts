import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { isAlive } from '../src/host/processes.ts'
import { claudeLine } from './fixtures/transcripts.ts'
import { commitFile, git, writeFiles } from './support/git.ts'
import { underMovedClock } from './support/moved-clock.ts'
import { claudeSession } from './support/outside-sessions.ts'
import { contentOf, journalCount, launchScript, script } from './support/shell-tasks.ts'
import { DAY, HOUR } from './support/task-world.ts'
import { startVigie } from './support/vigie.ts'

const kept = (why: string) => ({ session: 'closed', notices: [expect.stringContaining(why)] })

test('a day after it is done, a task’s session stops and its worktree goes, unless something would be lost', async () => {
  const vigie = await startVigie()
  const clock = await underMovedClock(vigie)
  const [clean, dirty, detached] = await Promise.all([1, 2, 3].map(() => launchScript(vigie, 'true')))
  for (const { id } of [clean, dirty, detached]) await vigie.until(id, { session: 'running' })
  const onBranch = commitFile(clean.worktree, 'kept.txt', 'on the branch')
  writeFiles(dirty.worktree, { 'notes.txt': 'untracked' })
  git(detached.worktree, 'switch', '--quiet', '--detach')
  commitFile(detached.worktree, 'loose.txt', 'on no branch')
  for (const { id } of [clean, dirty, detached]) await vigie.call('POST /api/tasks/{id}/accept', { id })

  await clock.restart(23 * HOUR)
  expect(await vigie.task(clean.id)).toMatchObject({
    label: 'done',
    session: 'running',
    can: expect.arrayContaining(['stop']),
  })
  clock.skip(HOUR)
  await vigie.until(dirty.id, kept('notes.txt'))
  await vigie.until(detached.id, kept('neither merged nor on a branch'))
  await expect.poll(() => journalCount(vigie, clean.id, 'journal_worktree_removed')).toBe(1)
  expect([clean, dirty, detached].map(({ worktree }) => existsSync(worktree))).toEqual([false, true, true])
  expect([git(vigie.repo, 'rev-parse', `${clean.branch}`), await vigie.tmux.panes()]).toEqual([onBranch, []])

  await vigie.call('POST /api/tasks/{id}/resume', { id: clean.id })
  await vigie.until(clean.id, { session: 'running' })
  expect(contentOf(join(clean.worktree, 'kept.txt'))).toBe('on the branch')
  clock.skip(DAY)
  await expect.poll(() => journalCount(vigie, clean.id, 'journal_worktree_removed')).toBe(2)
})

test('a folder that a person was working in is never removed, even once relaunched under Vigie', async () => {
  const vigie = await startVigie({
    config: { timings: { cleanUpAfter: '1s' }, agents: { claude: { command: ['sh', '-c', 'sleep 300'] } } },
  })
  const linked = join(vigie.folder, 'linked')
  git(vigie.repo, 'worktree', 'add', '--quiet', '-b', 'side', linked)
  for (const [name, folder] of Object.entries({ shared: vigie.repo, linked })) {
    const session = claudeSession(vigie, name, folder)
    session.write(claudeLine.user('Tidy up'), claudeLine.reply('m1'))
    const id = await session.adopt()
    await vigie.call('POST /api/tasks/{id}/resume', { id })
    await vigie.until(id, { adopted: false, session: 'starting' })
    await vigie.call('POST /api/tasks/{id}/accept', { id })
    await vigie.until(id, { label: 'done', session: 'closed' })
    await expect.poll(() => existsSync(join(vigie.home, 'sessions', id))).toBe(false)
  }
  await vigie.kill('SIGTERM')
  expect([vigie.repo, linked].map((folder) => contentOf(join(folder, 'README.md')))).toEqual(['# Test\n', '# Test\n'])
})

test('an abandoned task runs until Stop, which ends a child that ignores SIGHUP and spares its namesake', async () => {
  const vigie = await startVigie({ config: { timings: { cleanUpAfter: '1s' } } })
  const stranger = spawn('sleep', ['300'], { env: vigie.env })
  onTestFinished(() => void stranger.kill())
  const pidFile = join(vigie.folder, 'child')
  const { id, worktree } = await launchScript(
    vigie,
    script.commit('a.txt'),
    `(trap '' HUP TERM; exec sleep 300) & echo $! > ${pidFile}`,
  )
  await expect.poll(() => contentOf(pidFile)).toMatch(/\d\n/)
  const child = Number(contentOf(pidFile))

  const abandoned = await vigie.call('POST /api/tasks/{id}/abandon', { id })
  expect(abandoned).toMatchObject({
    notices: [expect.stringContaining('still running')],
    can: expect.arrayContaining(['stop']),
  })
  expect(isAlive(child)).toBe(true)
  await vigie.call('POST /api/tasks/{id}/stop', { id })
  await vigie.until(id, { session: 'closed', notices: [] })
  await expect.poll(() => [isAlive(child), existsSync(worktree)]).toEqual([false, false])
  expect([stranger.exitCode, stranger.signalCode]).toEqual([null, null])
})
