import { existsSync, readdirSync, readFileSync, readlinkSync, rmSync, symlinkSync } from 'node:fs'
import { describe, expect, test, vi } from 'vitest'
import { doomedCaller } from '../../test/support/doomed-caller.ts'
import { commitFile, git, makeRepo, setIdentity, writeFiles } from '../../test/support/git.ts'
import { patiently, scratchFolder, writeScript } from '../../test/support/scratch.ts'
import { isAlive } from './processes.ts'
import { createWorktree, discardWorktree, removeWorktreeIfSafe, restoreWorktree } from './worktrees.ts'

function setUp({ files = {}, submodule = false } = {}) {
  const dir = scratchFolder()
  const root = makeRepo(dir, { files: { 'README.md': 'hello\n', ...files } })
  if (submodule) {
    git(root, 'submodule', 'add', makeRepo(dir, { name: 'library' }), 'lib')
    git(root, 'commit', '-m', 'Add a submodule')
  }
  return {
    dir,
    root,
    path: `${dir}/trees/task`,
    branch: 'vigie/task',
    base: 'main',
    commit: git(root, 'rev-parse', '@'),
  }
}

async function made(options = {}) {
  const task = setUp(options)
  await createWorktree(task)
  return task
}

function expectNothingLeft({ root, path }) {
  expect(existsSync(path)).toBe(false)
  expect(git(root, 'branch', '--list', 'vigie/*')).toBe('')
  expect(git(root, 'worktree', 'list')).not.toContain(path)
}

describe('making a worktree', () => {
  test('copies the listed files that are ignored, and no others', async () => {
    const task = setUp({
      files: {
        '.gitignore': '.env\n*.log\nsecrets/\nlink\n:odd\n',
        '.worktreeinclude': '.env\nsecrets/\n!*.bak\nlink\nnotes\n:odd\nlocal\n',
      },
    })
    const { root, path } = task
    writeFiles(root, { '.env': 'KEY=1', 'big.log': '', 'secrets/a/clé': 'k', notes: '', ':odd': '', local: '' })
    writeFiles(root, { '.gitignore': `${readFileSync(`${root}/.gitignore`)}local\n` })
    symlinkSync('.env', `${root}/link`)
    await createWorktree(task)
    const copied = readdirSync(path).filter((name) => !/^(\.git|\.work|README)/.test(name))
    expect(copied.sort()).toEqual(['.env', ':odd', 'link', 'secrets'])
    expect(readFileSync(`${path}/secrets/a/clé`, 'utf8')).toBe('k')
    expect(readlinkSync(`${path}/link`)).toBe('.env')
    expect(git(path, 'status', '--short', '--branch')).toBe('## vigie/task')
  })

  test('makes several at once, with submodules, from a linked worktree', async () => {
    const task = setUp({ submodule: true })
    const root = `${task.dir}/linked`
    git(task.root, 'worktree', 'add', '--detach', root)
    git(task.root, 'submodule', 'deinit', 'lib')
    const tasks = [1, 2, 3, 4, 5, 6].map((n) => ({ ...task, root, path: `${task.path}${n}`, branch: `vigie/${n}` }))
    await Promise.all(tasks.map(createWorktree))
    for (const { path } of tasks) expect(readFileSync(`${path}/lib/README.md`, 'utf8')).toBe('# Test\n')
  })

  test.each([true, false])('names git-lfs when it is missing (filter configured: %s)', async (configured) => {
    const task = setUp({ files: { 'art/.gitattributes': '*.bin filter=lfs -text\n', 'art/a.bin': 'pointer' } })
    if (configured) git(task.root, 'config', 'filter.lfs.process', 'git-lfs filter-process')
    // Hides a git-lfs that this machine may have.
    writeScript(`${task.dir}/bin/git-lfs`, 'exit 127')
    vi.stubEnv('PATH', `${task.dir}/bin:${process.env.PATH}`)
    await expect(createWorktree(task)).rejects.toThrow('git-lfs')
    expectNothingLeft(task)
  })

  test('a failure carries git’s output and leaves nothing', async () => {
    const task = setUp({ submodule: true })
    rmSync(`${task.dir}/library`, { recursive: true })
    await expect(createWorktree(task)).rejects.toThrow(/library.* does not exist/)
    expectNothingLeft(task)
  })

  test('starts over after a kill -9, while the first git is still at work', async () => {
    const task = setUp({ files: { '.gitattributes': 'README.md filter=slow\n' } })
    const pidFile = `${task.dir}/pid`
    const filter = writeScript(`${task.dir}/slow`, `[ -e ${pidFile} ] && exec cat; echo $$ >${pidFile}; exec sleep 600`)
    git(task.root, 'config', 'filter.slow.smudge', filter)
    const code = `import { createWorktree } from './worktrees.ts'; createWorktree(${JSON.stringify(task)})`
    const caller = doomedCaller(task.dir, import.meta.dirname, code)
    await expect.poll(() => readFileSync(pidFile, 'utf8'), patiently).toMatch(/\n/)
    await caller.kill()
    const orphan = Number(readFileSync(pidFile, 'utf8'))
    expect(isAlive(orphan)).toBe(true)
    await createWorktree(task)
    expect(isAlive(orphan)).toBe(false)
    expect(git(task.path, 'status', '--short', '--branch')).toBe('## vigie/task')
  })

  test('starts over from half-written records and locks', async () => {
    const task = await made()
    writeFiles(task.path, { junk: '' })
    writeFiles(`${task.root}/.git`, {
      'worktrees/task/commondir': '',
      'worktrees/task/locked': 'initializing',
      'refs/heads/vigie/task.lock': '',
    })
    await createWorktree(task)
    expect(git(task.path, 'status', '--short', '--branch')).toBe('## vigie/task')
    await discardWorktree(task)
    await discardWorktree(task)
    expectNothingLeft(task)
  })

  test('never takes somebody’s branch or checkout', async () => {
    const task = setUp()
    git(task.root, 'checkout', '-b', task.branch)
    const work = commitFile(task.root, 'mine', '')
    git(task.root, 'checkout', 'main')
    await expect(createWorktree(task)).rejects.toMatchObject({ text: { code: 'branch_taken' } })
    await expect(createWorktree({ ...task, branch: '-D' })).rejects.toThrow('not a valid branch name')
    for (const path of [task.root, task.dir]) {
      await expect(discardWorktree({ ...task, path })).rejects.toMatchObject({ text: { code: 'worktree_is_checkout' } })
    }
    expect(git(task.root, 'rev-parse', task.branch)).toBe(work)
  })
})

test('restoring leaves a folder that is there alone, and checks the branch out again otherwise', async () => {
  const task = await made({ submodule: true })
  const head = commitFile(task.path, 'a', 'a')
  writeFiles(task.path, { draft: '' })
  await restoreWorktree(task)
  expect(git(task.path, 'status', '--short')).toBe('?? draft')
  rmSync(task.path, { recursive: true })
  await Promise.all([restoreWorktree(task), restoreWorktree(task)])
  expect(git(task.path, 'rev-parse', 'HEAD')).toBe(head)
  expect(existsSync(`${task.path}/lib/README.md`)).toBe(true)
  expect(readdirSync(`${task.dir}/trees`)).toEqual(['task'])
  await discardWorktree(task)
  await expect(restoreWorktree(task)).rejects.toMatchObject({ text: { code: 'branch_gone' } })
})

describe('removing a worktree', () => {
  const squash = ({ root, branch }) => {
    git(root, 'merge', '--squash', branch)
    git(root, 'commit', '-m', 'Squashed')
  }

  test('keeps the branch and other people’s worktrees, and can be repeated', async () => {
    const task = await made({ submodule: true })
    const head = commitFile(task.path, 'a', 'a')
    git(task.root, 'worktree', 'add', '--detach', `${task.dir}/unplugged`)
    rmSync(`${task.dir}/unplugged`, { recursive: true })
    expect(await removeWorktreeIfSafe(task)).toEqual({ removed: true })
    expect(await removeWorktreeIfSafe(task)).toEqual({ removed: true })
    expect(readdirSync(`${task.dir}/trees`)).toEqual([])
    expect(git(task.root, 'rev-parse', task.branch)).toBe(head)
    expect(readdirSync(`${task.root}/.git/worktrees`)).toEqual(['unplugged'])
  })

  test.each([0, 1])('after a squash, the branch’s deletion and %i more commit', async (more) => {
    const task = await made()
    for (const name of ['a', 'b', 'c']) commitFile(task.path, name, name)
    squash(task)
    git(task.path, 'checkout', '--detach')
    git(task.root, 'branch', '-D', task.branch)
    if (more) commitFile(task.path, 'd', 'd')
    expect((await removeWorktreeIfSafe(task)).removed).toBe(!more)
    expect(existsSync(task.path)).toBe(Boolean(more))
  })

  test.each<[string, string, (task: ReturnType<typeof setUp>) => unknown]>([
    ['an edit', 'dirty', ({ path }) => writeFiles(path, { 'README.md': '' })],
    ['an untracked file', 'dirty', ({ path }) => writeFiles(path, { new: '' })],
    ['an untracked file in a submodule', 'dirty', ({ path }) => writeFiles(path, { 'lib/new': '' })],
    ['a lock', 'locked', ({ root, path }) => git(root, 'worktree', 'lock', path)],
    ['no link to its repository', 'unknown', ({ path }) => rmSync(`${path}/.git`)],
    ['a detached commit', 'commit', ({ path }) => [git(path, 'checkout', '--detach'), commitFile(path, 'a', '')]],
    [
      'a commit after a squash',
      'late_commit',
      (task) => [commitFile(task.path, 'a', 'a'), squash(task), commitFile(task.path, 'b', 'b')],
    ],
    [
      'an unpushed commit in a submodule',
      'submodule',
      ({ path }) => [
        setIdentity(`${path}/lib`),
        commitFile(`${path}/lib`, 'a', ''),
        git(path, 'commit', '-am', 'Bump'),
      ],
    ],
  ])('keeps one with %s', async (_, reason, change) => {
    const task = await made({ submodule: true })
    git(task.root, 'config', 'status.showUntrackedFiles', 'no')
    git(`${task.path}/lib`, 'config', 'status.showUntrackedFiles', 'no')
    change(task)
    expect(await removeWorktreeIfSafe(task)).toMatchObject({ removed: false, why: { code: `worktree_kept_${reason}` } })
    expect(existsSync(`${task.path}/README.md`)).toBe(true)
  })

  test('never removes a shared checkout', async () => {
    const task = await made()
    for (const [root, path] of [
      [task.root, task.root],
      [task.path, task.path],
      [task.path, task.root],
    ]) {
      expect(await removeWorktreeIfSafe({ ...task, root, path })).toMatchObject({
        why: { code: 'worktree_kept_checkout' },
      })
    }
  })
})
