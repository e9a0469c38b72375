import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cloneRepo, commitFile, git, makeRepo, writeFiles } from './support/git.ts'
import { writeScript } from './support/scratch.ts'
import { contentOf, journalCount, launchScript, script } from './support/shell-tasks.ts'
import { startVigie, type Vigie } from './support/vigie.ts'

async function launchIn(vigie: Vigie, path: string) {
  const { name } = await vigie.call('POST /api/repos', { path })
  return (await vigie.launch({ repo: name, prompt: 'true' })).id
}

function expectNothingLeft(vigie: Vigie, worktree: string) {
  expect([existsSync(worktree), git(vigie.repo, 'branch', '--list', 'vigie/*')]).toEqual([false, ''])
  expect(git(vigie.repo, 'worktree', 'list').split('\n')).toHaveLength(1)
}

test('an ignored file that is listed is there before the agent starts, and is not committed', async () => {
  const vigie = await startVigie({ repo: { files: { '.gitignore': '.env\nbig.log\n', '.worktreeinclude': '.env\n' } } })
  writeFiles(vigie.repo, { '.env': 'KEY=1\n', 'big.log': 'noise\n' })
  const { id, worktree } = await launchScript(
    vigie,
    'cat .env > seen',
    'git add --all; git commit -qm Work',
    script.finish,
  )
  await vigie.ask(id, 'merge')
  expect([contentOf(join(worktree, 'seen')), contentOf(join(worktree, 'big.log'))]).toEqual(['KEY=1\n', null])
  expect(git(worktree, 'ls-files').split('\n')).toEqual(['.gitignore', '.worktreeinclude', 'seen'])
})

test('each task starts from its own repository’s base, and shows it', async () => {
  const vigie = await startVigie()
  const master = makeRepo(vigie.folder, { name: 'old', branch: 'master' })

  const origin = makeRepo(vigie.folder, { name: 'origin', branch: 'trunk' })
  const cloned = cloneRepo(origin, join(vigie.folder, 'cloned'))
  git(cloned, 'switch', '-qc', 'side')
  commitFile(cloned, 'side.txt', 'side')

  const stale = cloneRepo(origin, join(vigie.folder, 'stale'))
  commitFile(stale, '.vigie.yaml', 'base: develop\n')
  git(stale, 'switch', '-qc', 'develop')
  commitFile(stale, 'develop.txt', 'develop')
  git(stale, 'switch', '-q', 'trunk')
  git(stale, 'symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/gone')

  for (const [path, base] of [
    [master, 'master'],
    [cloned, 'trunk'],
    [stale, 'develop'],
  ]) {
    const task = await vigie.until(await launchIn(vigie, path), { session: 'running' })
    expect([task.base, git(task.worktree, 'rev-parse', 'HEAD')]).toEqual([base, git(path, 'rev-parse', base)])
  }
})

test('a repository with no commit, and a folder that is none, are refused with the cause', async () => {
  const vigie = await startVigie()
  const [empty, plain] = ['empty', 'plain'].map((name) => join(vigie.folder, name))
  for (const path of [empty, plain]) mkdirSync(path)
  git(empty, 'init', '--quiet')
  await expect(launchIn(vigie, empty)).rejects.toThrow('has no commit yet')
  await expect(launchIn(vigie, plain)).rejects.toThrow('is not a git repository')
  expect((await vigie.call('GET /api/repos')).items).toHaveLength(1)
})

test('a submodule’s files are there, and a folder that is itself a linked worktree starts tasks', async () => {
  const vigie = await startVigie()
  git(
    vigie.repo,
    'submodule',
    '--quiet',
    'add',
    makeRepo(vigie.folder, { name: 'lib', files: { 'lib.txt': 'lib' } }),
    'lib',
  )
  git(vigie.repo, 'commit', '-qm', 'Add lib')
  const linked = join(vigie.folder, 'linked')
  git(vigie.repo, 'worktree', 'add', '--quiet', '-b', 'side', linked)
  for (const path of [vigie.repo, linked]) {
    const { worktree } = await vigie.until(await launchIn(vigie, path), { session: 'running' })
    expect(contentOf(join(worktree, 'lib/lib.txt'))).toBe('lib')
  }
})

test('an LFS filter with no git-lfs is an error that names it, and leaves no branch or folder', async () => {
  const vigie = await startVigie({ repo: { files: { '.gitattributes': '*.bin filter=lfs -text\n' } } })
  // Hides any that the machine has.
  writeScript(join(vigie.bin, 'git-lfs'), 'exit 127')
  const { id, worktree } = await launchScript(vigie, 'true')
  expect((await vigie.ask(id, 'blocked')).title).toContain('git-lfs')
  expectNothingLeft(vigie, worktree)
})

test('dots, colons and Japanese give distinct branches, the right pane and intact titles, under LC_ALL=C', async () => {
  const vigie = await startVigie({ repo: { name: 'my.site' }, env: { LC_ALL: 'C', LANG: 'C' } })
  const titles = ['fix: v1.2', 'fix: v1.2', 'ログインを直す', '検索を速くする']
  const tasks = await Promise.all(titles.map((title) => vigie.launch({ title, prompt: 'true' })))
  expect(new Set(tasks.map(({ branch }) => git(vigie.repo, 'check-ref-format', '--branch', `${branch}`))).size).toBe(4)
  for (const { id, title } of tasks) await vigie.tell(id, `${id} ${title}`)
  for (const [index, { id }] of tasks.entries()) {
    await expect.poll(() => vigie.heard(id)).toBe(`${id} ${titles[index]}\n`)
    expect((await vigie.task(id)).title).toBe(titles[index])
  }
})

test('a failed setup shows its output and leaves nothing, and Retry starts the agent once it is mended', async () => {
  const setup = 'setup: test -e "$HOME/mended" && touch ready || { echo no such package; exit 1; }\n'
  const vigie = await startVigie({ repo: { files: { '.vigie.yaml': setup } } })
  const { id, worktree } = await launchScript(vigie, 'ls ready > seen')
  const ask = await vigie.ask(id, 'blocked')
  expect(ask).toMatchObject({ text: expect.stringContaining('no such package'), choices: ['retry', 'abandon'] })
  expectNothingLeft(vigie, worktree)

  writeFileSync(join(vigie.userHome, 'mended'), '')
  await vigie.answer(ask, 'retry')
  await vigie.until(id, { session: 'running', attempt: 2, asks: [] })
  await expect.poll(() => contentOf(join(worktree, 'seen'))).toBe('ready\n')

  // The same holds for a worktree that has to be put back.
  await vigie.call('POST /api/tasks/{id}/stop', { id })
  await vigie.until(id, { session: 'closed' })
  for (const path of [worktree, join(vigie.userHome, 'mended')]) rmSync(path, { recursive: true })
  await vigie.call('POST /api/tasks/{id}/resume', { id })
  const again = await vigie.ask(id, 'blocked')
  writeFileSync(join(vigie.userHome, 'mended'), '')
  await vigie.answer(again, 'retry')
  await vigie.until(id, { session: 'running' })
  expect(existsSync(join(worktree, 'ready'))).toBe(true)
})

test('a server killed while git makes the worktree starts the task once after its restart', async () => {
  const vigie = await startVigie()
  const [held, starts] = ['held', 'starts'].map((name) => join(vigie.folder, name))
  writeScript(join(vigie.repo, '.git/hooks/post-checkout'), `[ -e ${held} ] && exit 0; touch ${held}; sleep 120`)
  const { id } = await launchScript(vigie, `echo started >> ${starts}`)
  await expect.poll(() => existsSync(held)).toBe(true)
  await vigie.kill()
  await vigie.start()

  await vigie.tell(id, 'Hello')
  await expect.poll(() => vigie.heard(id)).toBe('Hello\n')
  expect([contentOf(starts), await journalCount(vigie, id, 'journal_session_started')]).toEqual(['started\n', 1])
  expect(readdirSync(join(vigie.home, 'worktrees'))).toHaveLength(1)
})
