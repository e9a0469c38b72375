import { readFileSync, rmSync } from 'node:fs'
import { describe, expect, test, vi } from 'vitest'
import { forgeContract } from '../../../test/support/forge-contract.ts'
import { cloneRepo, commitFile, git, makeRepo, writeFiles } from '../../../test/support/git.ts'
import { scratchFolder, writeScript } from '../../../test/support/scratch.ts'
import { findProgram } from '../../host/programs.ts'
import { localForge as forge } from './index.ts'

const realGit = await findProgram('git', process.env)
const poem = 'one\ntwo\nthree\nfour\nfive\nsix\n'

function setUp() {
  const dir = scratchFolder()
  const origin = makeRepo(dir, { files: { poem, staged: '', edited: '', '.gitignore': '*.local\n' } })
  const root = cloneRepo(origin, `${dir}/clone`)
  const tree = `${dir}/task`
  git(root, 'worktree', 'add', '-b', 'task', tree)
  return {
    dir,
    root,
    tree,
    forge,
    pr: { repoPath: root, branch: 'task', base: 'main' },
    conflictCode: 'forge_conflicts',
    commitOnBranch: (file, content) => commitFile(tree, file, content),
    commitOnBase: (file, content) => commitFile(root, file, content),
    mergeByHand(way) {
      if (way === 'rebase') git(root, 'cherry-pick', 'main..task')
      else git(root, 'merge', way === 'squash' ? '--squash' : '--no-ff', 'task')
      if (way === 'squash') git(root, 'commit', '-m', 'Squashed')
    },
    deleteBranch: () => [git(tree, 'checkout', '--detach'), git(root, 'branch', '-D', 'task')],
    baseHead: () => git(root, 'rev-parse', 'main'),
    fileOnBase: (file) => git(root, 'show', `main:${file}`),
  }
}

/** Runs a shell snippet before each real git whose arguments hold some words. */
function beforeGit(dir: string, words: string, snippet: string) {
  writeScript(`${dir}/bin/git`, `case "$*" in *"${words}"*) ${snippet};; esac\nexec ${realGit} "$@"`)
  vi.stubEnv('PATH', `${dir}/bin:${process.env.PATH}`)
}

function withOldGit() {
  const rig = setUp()
  beforeGit(rig.dir, '--write-tree', 'echo "usage: git merge-tree <base-tree> <branch1> <branch2>" >&2; exit 129')
  return rig
}

const workIn = (root: string) => [
  git(root, 'status', '--short', '--ignored'),
  git(root, 'diff'),
  git(root, 'diff', '--cached'),
  git(root, 'stash', 'list'),
]

forgeContract('the local forge', setUp)
forgeContract('the local forge without `merge-tree --write-tree`', withOldGit)

describe('reading', () => {
  test('an emptied branch is closed, and stays so', async () => {
    const { pr, tree, commitOnBranch, commitOnBase } = setUp()
    const head = commitOnBranch('a', 'a')
    commitOnBase('b', 'b')
    git(tree, 'reset', '--hard', 'main')
    expect(await forge.read(pr, head)).toEqual({ state: 'closed', head })
  })

  test('sees a branch amended and fast-forwarded since the last reading', async () => {
    const { pr, root, tree, commitOnBranch } = setUp()
    const last = commitOnBranch('a', 'a')
    writeFiles(tree, { a: 'amended' })
    git(tree, 'commit', '-a', '--amend', '--no-edit')
    git(root, 'merge', 'task')
    const head = git(root, 'rev-parse', 'task')
    expect(await forge.read(pr, last)).toEqual({ state: 'merged', head, mergeCommit: head })
  })

  test('sees a squash whose conflict was resolved by hand', async () => {
    const { pr, root, commitOnBranch, commitOnBase, baseHead } = setUp()
    const head = commitOnBranch('poem', 'ours')
    commitOnBase('poem', 'theirs')
    expect(() => git(root, 'merge', '--squash', 'task')).toThrow()
    writeFiles(root, { poem: 'both' })
    git(root, 'commit', '-a', '--no-edit')
    expect(await forge.read(pr, head)).toEqual({ state: 'merged', head, mergeCommit: baseHead() })
  })
})

describe('merging', () => {
  test.each([setUp, withOldGit])('follows renames and leaves unrelated work as it was (%#)', async (makeRig) => {
    const { pr, root, commitOnBranch, commitOnBase } = makeRig()
    const head = commitOnBranch('poem', poem.replace('one', '1'))
    commitOnBase('poem', poem.replace('six', '6'))
    git(root, 'mv', 'poem', 'verse')
    git(root, 'commit', '-m', 'Rename')
    writeFiles(root, { staged: 'staged' })
    git(root, 'add', 'staged')
    writeFiles(root, { staged: 'and edited', edited: 'edited', untracked: '', 'my.local': '' })
    git(root, 'config', 'merge.autoStash', 'true')
    git(root, 'config', 'branch.main.mergeOptions', '--no-ff')
    const before = workIn(root)
    expect(await forge.merge(pr, head, 'fix: 日本\nv1.2')).toMatchObject({ merged: true })
    expect(workIn(root)).toEqual(before)
    expect(readFileSync(`${root}/verse`, 'utf8')).toBe(poem.replace('one', '1').replace('six', '6'))
    expect(git(root, 'log', '-1', '--format=%s by %an')).toBe('Merge task: fix: 日本 v1.2 by Test')
  })

  test.each<[string, string, (root: string) => unknown]>([
    ['an edit', 'poem', (root) => writeFiles(root, { poem: 'mine' })],
    ['a staged edit', 'poem', (root) => [writeFiles(root, { poem: 'mine' }), git(root, 'add', 'poem')]],
    ['a deletion', 'poem', (root) => rmSync(`${root}/poem`)],
    ['an untracked file', 'docs/é', (root) => writeFiles(root, { 'docs/é': 'mine' })],
    ['an untracked file in a folder’s place', 'docs', (root) => writeFiles(root, { docs: 'mine' })],
    ['an ignored file', 'é.local', (root) => writeFiles(root, { 'é.local': 'mine' })],
    ['an ignored folder in a file’s place', 'é.local', (root) => writeFiles(root, { 'é.local/a': 'mine' })],
  ])('refuses to overwrite %s', async (_, paths, change) => {
    const { pr, root, tree, baseHead } = setUp()
    writeFiles(tree, { poem: 'new', 'docs/é': 'new', 'é.local': 'new' })
    git(tree, 'add', '--force', '.')
    git(tree, 'commit', '-m', 'Work')
    change(root)
    const before = [baseHead(), workIn(root)]
    const outcome = await forge.merge(pr, git(tree, 'rev-parse', 'HEAD'), 'Title')
    expect(outcome).toMatchObject({ merged: false, why: { code: 'forge_uncommitted_work', params: { paths } } })
    expect([baseHead(), workIn(root)]).toEqual(before)
  })

  test.each(['merge', 'rebase'])('refuses while a %s is under way on the base', async (operation) => {
    const { pr, root, commitOnBranch, commitOnBase, baseHead } = setUp()
    const head = commitOnBranch('a', 'a')
    git(root, 'checkout', '-b', 'other')
    commitFile(root, 'poem', 'other')
    git(root, 'checkout', 'main')
    const base = commitOnBase('poem', 'main')
    expect(() => git(root, operation, 'other')).toThrow()
    expect(await forge.merge(pr, head, 'Title')).toMatchObject({
      why: { code: 'forge_base_busy', params: { operation } },
    })
    expect(baseHead()).toBe(base)
  })

  test.each(['elsewhere', 'nowhere', 'only on the remote'])('fast-forwards a base that is %s', async (where) => {
    const { pr, dir, root, commitOnBranch, baseHead } = setUp()
    const head = commitOnBranch('a', 'a')
    git(root, 'checkout', '-b', 'other')
    if (where === 'elsewhere') git(root, 'worktree', 'add', `${dir}/main`, 'main')
    if (where === 'only on the remote') git(root, 'branch', '-D', 'main')
    expect(await forge.merge(pr, head, 'Title')).toEqual({ merged: true, commit: head })
    expect(baseHead()).toBe(head)
    expect(git(root, 'status', '--short', '--branch')).toBe('## other')
    expect(git(root, 'rev-parse', '--abbrev-ref', 'main@{upstream}')).toBe('origin/main')
    if (where === 'elsewhere') expect(git(`${dir}/main`, 'status', '--short')).toBe('')
  })

  test('needs no git identity', async () => {
    const { pr, root, commitOnBranch, commitOnBase } = setUp()
    const head = commitOnBranch('a', 'a')
    commitOnBase('b', 'b')
    git(root, 'config', '--unset', 'user.email')
    git(root, 'config', 'user.useConfigOnly', 'true')
    for (const name of ['GIT_AUTHOR_EMAIL', 'GIT_COMMITTER_EMAIL']) vi.stubEnv(name, undefined)
    expect(await forge.merge(pr, head, 'Title')).toMatchObject({ merged: true })
    expect(git(root, 'log', '-1', '--format=%an')).toBe('Vigie')
  })

  test.each(['--ff-only', 'update-ref'])('keeps a commit that reaches the base just before `%s`', async (step) => {
    const { pr, dir, root, commitOnBranch, commitOnBase, fileOnBase } = setUp()
    const head = commitOnBranch('a', 'a')
    git(root, 'checkout', '-b', 'other')
    commitOnBase('b', 'racing')
    if (step === '--ff-only') git(root, 'checkout', 'main')
    const race = step === '--ff-only' ? 'merge -q other' : 'branch -f main other'
    beforeGit(dir, step, `mkdir ${dir}/once 2>/dev/null && ${realGit} -C ${root} ${race}`)
    expect(await forge.merge(pr, head, 'Title')).toMatchObject({ merged: true })
    expect([fileOnBase('a'), fileOnBase('b')]).toEqual(['a', 'racing'])
  })

  test('waits for another git’s lock', async () => {
    const { pr, dir, root, commitOnBranch } = setUp()
    const head = commitOnBranch('a', 'a')
    writeFiles(root, { '.git/index.lock': '' })
    beforeGit(dir, '--ff-only', `mkdir ${dir}/once 2>/dev/null || rm ${root}/.git/index.lock`)
    expect(await forge.merge(pr, head, 'Title')).toEqual({ merged: true, commit: head })
  })

  test('completes a merge that was cut between the checkout and the branch', async () => {
    const { pr, root, commitOnBranch } = setUp()
    const head = commitOnBranch('poem', 'new')
    git(root, 'read-tree', '-m', '-u', 'main', head)
    expect(await forge.merge(pr, head, 'Title')).toEqual({ merged: true, commit: head })
    expect(git(root, 'status', '--short')).toBe('')
  })
})
