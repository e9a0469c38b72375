import { mkdirSync, symlinkSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { cloneRepo, commitFile, git, makeRepo, writeFiles } from '../../test/support/git.ts'
import { scratchFolder } from '../../test/support/scratch.ts'
import { defaultBranch, describeCheckout, inspectRepository, readCommittedFile, resolveBase } from './repository.ts'

test('finds the top of a checkout from a subfolder, a link or a linked worktree, whatever GIT_DIR says', async () => {
  const dir = scratchFolder()
  const root = makeRepo(dir, { name: '日本語 my.site', files: { 'src/a': '' } })
  symlinkSync(`${root}/src`, `${dir}/link`)
  git(root, 'worktree', 'add', '-b', 'side', `${dir}/linked`)
  vi.stubEnv('GIT_DIR', `${makeRepo(dir, { name: 'other' })}/.git`)
  vi.stubEnv('LC_ALL', 'C')
  expect(await inspectRepository(`${dir}/link`)).toEqual({ root })
  expect(await inspectRepository(`${dir}/linked/src`)).toEqual({ root: `${dir}/linked` })
  const head = git(root, 'rev-parse', 'HEAD')
  expect(await describeCheckout(`${dir}/linked/src`)).toEqual({ root, branch: 'side', head })
  git(root, 'checkout', '--detach')
  expect(await describeCheckout(`${dir}/link`)).toEqual({ root, branch: null, head })
})

test.each([
  ['none', 'folder_missing'],
  ['plain', 'folder_not_a_repository'],
  ['bare', 'repository_bare'],
  ['empty', 'repository_has_no_commit'],
])('refuses the folder %s as %s', async (name, code) => {
  const dir = scratchFolder()
  mkdirSync(`${dir}/plain`)
  git(dir, 'init', '--bare', 'bare')
  git(dir, 'init', 'empty')
  await expect(inspectRepository(`${dir}/${name}`)).rejects.toMatchObject({ text: { code } })
  expect(await describeCheckout(`${dir}/${name}`)).toBeNull()
})

test('with no remote the base is the current branch, or a sensible one when detached', async () => {
  const root = makeRepo(scratchFolder(), { branch: 'master' })
  git(root, 'checkout', '-b', 'work')
  expect(await defaultBranch(root)).toBe('work')
  git(root, 'checkout', '--detach')
  expect(await defaultBranch(root)).toBe('master')
  git(root, 'branch', '-D', 'master')
  expect(await defaultBranch(root)).toBe('work')
  git(root, 'branch', '-D', 'work')
  await expect(defaultBranch(root)).rejects.toMatchObject({ text: { code: 'base_unknown' } })
})

test('prefers the remote’s default branch, in its local copy, unless that is stale', async () => {
  const dir = scratchFolder()
  const origin = makeRepo(dir, { branch: 'release/1' })
  git(origin, 'branch', 'develop')
  const first = git(origin, 'rev-parse', 'HEAD')
  const root = cloneRepo(origin, `${dir}/clone`)
  const local = commitFile(root, 'a', 'a')
  git(root, 'checkout', '-b', 'work')
  git(root, 'tag', 'develop')
  expect(await resolveBase(root, null)).toEqual({ base: 'release/1', commit: local })
  git(root, 'update-ref', '-d', 'refs/remotes/origin/release/1')
  expect(await defaultBranch(root)).toBe('work')
  expect(await resolveBase(root, 'develop')).toEqual({ base: 'develop', commit: first })
})

test.each(['nope', '--all', 'main~0', 'ma*', 'HEAD', ''])('refuses the base “%s”', async (base) => {
  await expect(resolveBase(makeRepo(scratchFolder()), base)).rejects.toMatchObject({ text: { code: 'base_missing' } })
})

test('reads a file as committed', async () => {
  const root = makeRepo(scratchFolder(), { files: { '.vigie.yaml': 'verify: é\n', 'folder/a': '', empty: '' } })
  writeFiles(root, { '.vigie.yaml': 'changed' })
  const files = ['.vigie.yaml', 'empty', 'none', 'folder']
  const contents = await Promise.all(files.map((file) => readCommittedFile(root, 'main', file)))
  expect(contents).toEqual(['verify: é\n', '', null, null])
  expect(await readCommittedFile(root, 'nope', '.vigie.yaml')).toBeNull()
})
