import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cloneRepo, commitFile, git, makeRepo } from '../../test/support/git.ts'
import { scratchFolder } from '../../test/support/scratch.ts'
import { git as askVigiesGit } from './git.ts'
import { branchHead, branchTips, currentBranch } from './refs.ts'

test('branches read as git reads them, however they are stored', async () => {
  const folder = scratchFolder()
  const root = makeRepo(folder)
  const linked = join(folder, 'linked')
  const changes = [
    () => commitFile(root, 'a', 'loose'),
    () => git(root, 'worktree', 'add', '--quiet', '-b', 'other', linked),
    () => git(root, 'symbolic-ref', 'refs/heads/alias', 'refs/heads/main'),
    () => git(root, 'symbolic-ref', 'HEAD', 'refs/heads/alias'),
    () => git(root, 'pack-refs', '--all'),
    () => commitFile(root, 'a', 'loose over packed'),
  ]
  for (const change of changes) {
    change()
    const commit = git(root, 'rev-parse', 'main')
    for (const from of git(root, 'worktree', 'list').includes(linked) ? [root, linked] : [root]) {
      expect([await branchHead(from, 'main'), await branchTips(from, 'main')]).toEqual([
        commit,
        [{ ref: 'refs/heads/main', commit }],
      ])
      expect(await currentBranch(from)).toBe(from === root ? 'main' : 'other')
    }
  }
  const clone = cloneRepo(root, join(folder, 'clone'))
  git(clone, 'remote', 'rename', 'origin', 'team/origin')
  expect((await branchTips(clone, 'main')).map(({ ref }) => ref)).toEqual([
    'refs/heads/main',
    'refs/remotes/team/origin/main',
  ])
})

test('what is asked about a name, or about a commit that has yet to arrive, is never answered from memory', async () => {
  const folder = scratchFolder()
  const root = makeRepo(folder)
  const clone = cloneRepo(root, join(folder, 'clone'))
  const commit = commitFile(root, 'a', 'a')
  const last = (revision: string) =>
    askVigiesGit(clone, ['rev-list', '--max-count=1', revision], { onlyAbout: [revision] })
  expect(await last('origin/main')).not.toBe(commit)
  await expect(last(commit)).rejects.toThrow()
  git(clone, 'fetch', '--quiet')
  expect([await last('origin/main'), await last(commit)]).toEqual([commit, commit])
})

test('an answer about hashes is remembered only for a caller that says so', async () => {
  const root = makeRepo(scratchFolder())
  const commit = commitFile(root, 'a', 'a')
  const count = (options = {}) => askVigiesGit(root, ['rev-list', '--count', commit], options)
  expect([await count(), await count({ onlyAbout: [commit] })]).toEqual(['2', '2'])
  git(root, 'replace', '--graft', commit)
  expect([await count(), await count({ onlyAbout: [commit] })]).toEqual(['1', '2'])
})
