import { readFileSync, rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { commitFile, git, makeRepo, writeFiles } from '../../test/support/git.ts'
import { scratchFolder } from '../../test/support/scratch.ts'
import { branchFiles, readBranch } from './branches.ts'
import { createWorktree, discardWorktree } from './worktrees.ts'

async function setUp() {
  const dir = scratchFolder()
  const root = makeRepo(dir)
  const [worktree, branch, baseCommit] = [`${dir}/task`, 'task', git(root, 'rev-parse', 'HEAD')]
  await createWorktree({ root, path: worktree, branch, commit: baseCommit })
  return { root, worktree, branch, base: 'main', baseCommit }
}

const squash = ['merge --squash task', 'commit -m Squashed']
const runAll = (cwd: string, commands: string[]) => commands.map((command) => git(cwd, ...command.split(' ')))

test('reads commits and uncommitted work, without writing the index', async () => {
  const task = await setUp()
  const { root, worktree } = task
  expect(await readBranch(task)).toEqual({
    head: task.baseCommit,
    commits: [],
    merged: false,
    dirty: [],
    onBranch: true,
  })
  const first = commitFile(worktree, 'a', 'a')
  const head = commitFile(worktree, '日本', 'b')
  git(worktree, 'checkout', '--detach')
  writeFiles(worktree, { a: 'changed', 'new/é f': '', 日本: 'b' })
  const index = readFileSync(`${root}/.git/worktrees/task/index`)
  const commits = [
    { hash: head, subject: 'Write 日本' },
    { hash: first, subject: 'Write a' },
  ]
  expect(await readBranch(task)).toEqual({ head, commits, merged: false, dirty: ['a', 'new/é f'], onBranch: false })
  expect(readFileSync(`${root}/.git/worktrees/task/index`)).toEqual(index)
  rmSync(worktree, { recursive: true })
  expect(await readBranch(task)).toMatchObject({ commits, dirty: [] })
  await discardWorktree({ ...task, path: worktree })
  await expect(readBranch(task)).rejects.toMatchObject({ text: { code: 'branch_gone' } })
})

test.each(['merge main', 'merge --no-ff main', 'rebase main', 'reset --hard main'])(
  'catching up by `%s` is no work',
  async (command) => {
    const task = await setUp()
    commitFile(task.root, 'theirs', 'x')
    runAll(task.worktree, [command])
    expect(await readBranch(task)).toMatchObject({ commits: [], merged: false })
  },
)

test('work that was thrown away is not merged', async () => {
  const task = await setUp()
  commitFile(task.worktree, 'a', 'a')
  commitFile(task.root, 'theirs', 'x')
  git(task.worktree, 'reset', '--hard', 'main')
  expect(await readBranch(task)).toMatchObject({ commits: [], merged: false })
})

test.each([
  ['a merge', [], ['merge task']],
  ['a fast-forward', ['rebase main'], ['merge --ff-only task']],
  ['a rebase', [], ['cherry-pick main..task']],
  ['a squash', [], squash],
])('sees %s, also once the base has moved on and the branch has caught up', async (_, before, merge) => {
  const task = await setUp()
  commitFile(task.worktree, 'a', 'a')
  commitFile(task.worktree, 'b', 'b')
  commitFile(task.root, 'theirs', 'x')
  runAll(task.worktree, before)
  expect(await readBranch(task)).toMatchObject({ commits: { length: 2 }, merged: false })
  runAll(task.root, merge)
  expect(await readBranch(task)).toMatchObject({ commits: [], merged: true })
  commitFile(task.root, 'a', 'rewritten')
  expect(await readBranch(task)).toMatchObject({ commits: [], merged: true })
  git(task.worktree, 'merge', '-X', 'theirs', 'main')
  expect(await readBranch(task)).toMatchObject({ commits: [], merged: true })
  const hash = commitFile(task.worktree, 'c', 'c')
  expect(await readBranch(task)).toMatchObject({ commits: [{ hash }], merged: false })
})

test('a change that differs from the base’s only in indentation is not merged', async () => {
  const task = await setUp()
  commitFile(task.worktree, 'a.py', '  run()\n')
  commitFile(task.root, 'a.py', 'run()\n')
  expect(await readBranch(task)).toMatchObject({ commits: { length: 1 }, merged: false })
})

test('a branch’s log and its own file change when it moves', async () => {
  const { root, worktree } = await setUp()
  const paths = await branchFiles(worktree, ['task', 'main'])
  const commits = [commitFile(worktree, 'a', ''), commitFile(root, 'b', '')]
  expect(paths.map((path) => readFileSync(path, 'utf8'))).toEqual(
    [...commits, ...commits].map((hash) => expect.stringContaining(hash)),
  )
})
