import { chmodSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { commitFile, git, makeRepo, writeFiles } from '../../test/support/git.ts'
import { scratchFolder } from '../../test/support/scratch.ts'
import { readDiff } from './diff.ts'

const numbered = (count: number, word = 'line') => Array.from({ length: count }, (_, n) => `${word} ${n}\n`).join('')

function setUp(files?: Record<string, string>) {
  const root = makeRepo(scratchFolder(), { files })
  const baseCommit = git(root, 'rev-parse', 'HEAD')
  git(root, 'checkout', '--quiet', '-b', 'task')
  const read = (head = git(root, 'rev-parse', 'task')) => readDiff({ root, base: 'main', baseCommit, head })
  const commit = (changed: Record<string, string> = {}) => {
    writeFiles(root, changed)
    git(root, 'add', '--all')
    git(root, 'commit', '--quiet', '--message', 'Change')
  }
  const paths = async () => (await read()).files.map((file) => file.path)
  return { root, baseCommit, read, commit, paths }
}

test('reads each kind of change, with the patches that git prints', async () => {
  const { root, baseCommit, read, commit } = setUp({ edit: 'a\nb\n', gone: 'gone\n', old: numbered(20) })
  expect(await read()).toEqual({ from: baseCommit, files: [], omittedFiles: 0 })
  git(root, 'rm', '--quiet', 'gone', 'old')
  commit({ edit: 'a\nc\nd', image: '\0\x01', moved: `${numbered(20)}more\n`, new: 'diff --git a/x b/x\n', void: '' })
  const patch = (...names: string[]) => `${git(root, 'diff', 'main', 'task', '--', ...names)}\n`
  const text = { oldPath: null, binary: false }
  expect((await read()).files).toEqual([
    { ...text, path: 'edit', status: 'modified', added: 2, removed: 1, patch: patch('edit') },
    { ...text, path: 'gone', status: 'deleted', added: 0, removed: 1, patch: patch('gone') },
    { ...text, path: 'image', status: 'added', added: 0, removed: 0, binary: true, patch: null },
    { ...text, path: 'moved', oldPath: 'old', status: 'renamed', added: 1, removed: 0, patch: patch('old', 'moved') },
    { ...text, path: 'new', status: 'added', added: 1, removed: 0, patch: patch('new') },
    { ...text, path: 'void', status: 'added', added: 0, removed: 0, patch: patch('void') },
  ])
})

test('gives each odd name its own patch', async () => {
  const { read, commit } = setUp()
  const names = ['--stat', ':colon', 'a b/c d.txt', 'new\ndiff --git line', 'quote"*', 'tab\there', '設計/日本語.md']
  commit(Object.fromEntries(names.map((name, index) => [name, `content ${index}\n`])))
  const { files } = await read()
  expect(files.map((file) => file.path)).toEqual(names)
  for (const [index, file] of files.entries()) expect(file.patch).toContain(`\n+content ${index}\n`)
  expect(files.at(-1)?.patch).toContain('+++ b/設計/日本語.md')
})

test('reads changes of mode, type, submodule and line ending', async () => {
  const { root, baseCommit, read } = setUp({ link: 'text\n', run: 'true\n', windows: 'a\r\nb\r\n' })
  rmSync(`${root}/link`)
  symlinkSync('run', `${root}/link`)
  chmodSync(`${root}/run`, 0o755)
  writeFiles(root, { windows: 'a\r\nc\r\n' })
  git(root, 'add', '--all')
  git(root, 'update-index', '--add', '--cacheinfo', `160000,${baseCommit},vendor`)
  git(root, 'commit', '--quiet', '--message', 'Change')
  git(root, 'config', 'diff.ignoreSubmodules', 'all')
  git(root, 'config', 'diff.submodule', 'log')
  expect((await read()).files).toMatchObject([
    { path: 'link', status: 'modified', patch: expect.stringMatching(/\n-text\n.*mode 120000.*\n\+run\n/s) },
    { path: 'run', added: 0, patch: 'diff --git a/run b/run\nold mode 100644\nnew mode 100755\n' },
    { path: 'vendor', status: 'added', patch: expect.stringContaining(`+Subproject commit ${baseCommit}\n`) },
    { path: 'windows', added: 1, removed: 1, patch: expect.stringMatching(/\n a\r\n-b\r\n\+c\r\n$/) },
  ])
})

test('ignores a person’s diff settings', async () => {
  const { root, read, commit } = setUp({ '.gitattributes': 'a diff=upper\n', a: '1\n\n2\n3\n', b: numbered(20) })
  git(root, 'mv', 'b', 'c')
  commit({ a: '1\n\n2\n4\n' })
  const plain = await read()
  writeFileSync(`${root}/.git/order`, 'c\na\n')
  writeFileSync(`${root}/.git/personal`, '* -diff\n')
  const settings = {
    'color.ui': 'always',
    'core.abbrev': '20',
    'core.attributesFile': `${root}/.git/personal`,
    'core.bigFileThreshold': '1',
    'diff.context': '0',
    'diff.external': 'false',
    'diff.noprefix': 'true',
    'diff.orderFile': `${root}/.git/order`,
    'diff.renames': 'false',
    'diff.suppressBlankEmpty': 'true',
    'diff.upper.textconv': 'rev',
  }
  for (const [key, value] of Object.entries(settings)) git(root, 'config', key, value)
  expect(await read()).toEqual(plain)
})

test.each(['local', 'remote-tracking'])('merging the %s base into the branch adds nothing', async (ahead) => {
  const { root, baseCommit, read, commit, paths } = setUp()
  commit({ mine: 'mine\n' })
  git(root, 'checkout', '--quiet', 'main')
  const theirs = commitFile(root, 'theirs', 'theirs\n')
  git(root, 'checkout', '--quiet', 'task')
  git(root, 'remote', 'add', 'origin', root)
  git(root, 'update-ref', 'refs/remotes/origin/main', ahead === 'local' ? baseCommit : theirs)
  git(root, 'update-ref', 'refs/heads/main', ahead === 'local' ? theirs : baseCommit)
  expect((await read()).from).toBe(baseCommit)
  git(root, 'merge', '--quiet', theirs)
  expect((await read()).from).toBe(theirs)
  expect(await paths()).toEqual(['mine'])
})

test('still shows the work once it is in the base, or the base has gone', async () => {
  const { root, commit, paths } = setUp()
  commit({ mine: 'mine\n' })
  git(root, 'branch', '--force', 'main', 'task')
  expect(await paths()).toEqual(['mine'])
  git(root, 'branch', '--delete', 'main')
  expect(await paths()).toEqual(['mine'])
})

test('leaves out a large patch, but not a small change to a large file', async () => {
  const { read, commit } = setUp({ c: numbered(100_000) })
  commit({ a: numbered(50_000, 'a'), b: 'x'.repeat(3_000_000), c: `${numbered(100_000)}end\n`, d: 'y'.repeat(205_000) })
  expect((await read()).files).toMatchObject([
    { path: 'a', added: 50_000, binary: false, patch: null },
    { path: 'b', added: 1, binary: false, patch: null },
    { path: 'c', added: 1, patch: expect.stringMatching(/^diff --git a\/c b\/c\n.*\+end\n$/s) },
    { path: 'd', added: 1, patch: null },
  ])
})

test('holds at most 500 files and 4 MiB of patches', async () => {
  const { read, commit } = setUp()
  commit(Object.fromEntries(Array.from({ length: 520 }, (_, n) => [`f${1000 + n}`, numbered(1000, `f${1000 + n}`)])))
  const { files, omittedFiles } = await read()
  expect([files.length, omittedFiles]).toEqual([500, 20])
  expect(files.at(-1)).toMatchObject({ path: 'f1499', added: 1000, patch: null })
  for (const { path, patch } of files) if (patch) expect(patch.endsWith(`+${path} 999\n`)).toBe(true)
  const mebibytes = files.reduce((sum, file) => sum + (file.patch?.length ?? 0), 0) / 2 ** 20
  expect(mebibytes).toBeGreaterThan(3.9)
  expect(mebibytes).toBeLessThanOrEqual(4)
})

test.each(['f'.repeat(40), '--all', ''])('refuses "%s" as a head', async (head) => {
  await expect(setUp().read(head)).rejects.toMatchObject({ text: { code: 'git_failed' } })
})
