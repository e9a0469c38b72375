import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { gateRig } from '../../../test/support/gate-rig.ts'
import { commitFile, git, writeFiles } from '../../../test/support/git.ts'
import { writeScript } from '../../../test/support/scratch.ts'
import { hiddenInTheWay } from '../../host/shared/paths.ts'
import { keepGate } from './gatekeeper.ts'

const read = (root: string, path: string) => readFileSync(join(root, path), 'utf8')
const hook = (root: string, name: string, body: string) => writeScript(join(root, '.git/hooks', name), body)
const on = (path: string, line: string) => `git diff --cached --quiet -- ${path} || { ${line}; }`

/** Its `cause` returns what mends it. */
interface Trouble {
  path: string
  why: string
  cause(root: string): () => void
}

const byHook = (path: string, name: string, line: string, why: string): Trouble => ({
  path,
  why,
  cause(root) {
    const script = hook(root, name, on(path, line))
    return () => rmSync(script)
  },
})

const TROUBLES: Trouble[] = [
  {
    path: 'checked',
    why: 'failed. Make it pass, then try again.\nIt is broken',
    cause(root) {
      writeFiles(root, { broken: '' })
      return () => rmSync(join(root, 'broken'))
    },
  },
  {
    path: 'b.txt',
    why: 'These frozen paths changed after the deposit: b.txt',
    cause(root) {
      writeFiles(root, { 'b.txt': 'XXX\n' })
      return () => writeFiles(root, { 'b.txt': 'new\n' })
    },
  },
  byHook(
    'raced',
    'pre-commit',
    'git update-ref HEAD $(git commit-tree -p HEAD -m Stray HEAD^{tree})',
    'Unexpected HEAD',
  ),
  byHook('widened', 'pre-commit', 'git add d.txt', 'paths that the ticket does not list: d.txt'),
  byHook('altered', 'pre-commit', 'git add --chmod=+x altered', 'a hook changed altered'),
  byHook('refused', 'commit-msg', '! grep refused "$1"', 'The commit-msg hook refused'),
]

test('each refusal stops the wave at its ticket, and the next wave goes on once it is mended', async () => {
  const rig = gateRig({ game: { check: on('checked', '! test -e broken || { echo It is broken; false; }') } })
  const { game } = rig.roots
  const paths = ['a.txt', ...TROUBLES.map(({ path }) => path), 'c.txt']
  for (const path of paths) await rig.deposit('game', { [path]: 'new\n' })
  writeFiles(game, { 'd.txt': 'unfinished\n' })
  const onDisk = () => [...paths, 'd.txt'].map((path) => read(game, path))

  for (const [index, { why, cause }] of TROUBLES.entries()) {
    const mend = cause(game)
    const before = onDisk()
    const verdicts = `committed refused${' not_reached'.repeat(TROUBLES.length - index)}`
    expect(await rig.wave()).toEqual({ verdicts, why: expect.stringContaining(why) })
    const queued = paths.map((_, at) => `T-${at + 1} queued`).slice(index + 1)
    expect([rig.world.states(), onDisk()]).toEqual([queued, before])
    expect(rig.world.queue.asks).toMatchObject([{ kind: 'blocked' }])
    mend()
  }

  expect(await rig.wave()).toEqual({ verdicts: 'committed committed', why: null })
  expect(rig.subjects('game').filter((subject) => subject !== 'Stray')).toEqual(paths.map((path) => `Write ${path}`))
  expect([rig.world.queue.asks, git(game, 'status', '--short')]).toEqual([[], 'M d.txt'])
}, 120_000)

test('HEAD may move between waves, but not to another branch, backwards, or over a frozen path', async () => {
  const rig = gateRig({ game: {} })
  const { game } = rig.roots
  const why = async () => (await rig.wave()).why
  const second = commitFile(game, 'c.txt', 'c2\n')
  await rig.deposit('game', { 'a.txt': 'a2\n' })

  git(game, 'switch', '--quiet', '--create', 'other')
  expect(await why()).toContain('is on other instead of main')
  git(game, 'switch', '--quiet', '--detach')
  expect(await why()).toContain('is on no branch')
  git(game, 'switch', '--quiet', 'main')
  writeFileSync(join(game, '.git/MERGE_HEAD'), second)
  expect(await why()).toContain('a merge is under way')
  rmSync(join(game, '.git/MERGE_HEAD'))
  git(game, 'reset', '--soft', 'HEAD~')
  expect(await why()).toContain('the branch no longer holds')
  git(game, 'reset', '--soft', second)
  commitFile(game, 'a.txt', 'by hand\n')
  writeFiles(game, { 'a.txt': 'a2\n' })
  expect(await why()).toContain('a commit made since the deposit changed a.txt')
  git(game, 'commit', '--quiet', '--all', '--message', 'As deposited')
  expect(await why()).toContain('a commit made since the deposit changed a.txt')
  git(game, 'reset', '--quiet', second)
  commitFile(game, 'd.txt', 'by hand\n')
  expect(await why()).toBeNull()
  expect(rig.subjects('game')).toEqual(['Write c.txt', 'Write d.txt', 'Write a.txt'])
})

test('an unknown line stops the shared files, and the next wave writes the pin that is owed', async () => {
  const pins = [{ on: 'addon', file: 'addon.pin' }]
  const rig = gateRig({ game: { pins }, addon: { sharedFiles: ['LOG'] } })
  const { addon, game } = rig.roots
  await rig.deposit('addon', { 'a.txt': 'a2\n' })
  await rig.append('addon', '- Jumping', 'C-1')
  appendFileSync(join(addon, 'LOG'), '- Smuggled\n')
  const stopped = await rig.wave()
  expect(stopped).toMatchObject({ verdicts: 'committed refused not_reached not_reached' })
  expect(stopped.why).toMatch(/LOG has lines that nobody recorded.*\n- - Smuggled$/)

  writeFiles(addon, { LOG: '# Log\n- Jumping\n' })
  writeFiles(game, { 'addon.pin': 'my notes\n' })
  expect((await rig.wave()).why).toContain('Only waves write addon.pin')
  expect(read(game, 'addon.pin')).toBe('my notes\n')

  rmSync(join(game, 'addon.pin'))
  expect(await rig.wave()).toEqual({ verdicts: 'written committed', why: null })
  const [last, earlier] = git(addon, 'rev-list', 'HEAD').split('\n')
  expect(git(game, 'show', 'HEAD:addon.pin')).toBe(`repository: addon\ncommit: ${last}\nprevious: ${earlier}`)
  expect(git(addon, 'log', '-1', '--format=%B')).toBe('WAVE-20260101-2-SHARED\n\nChanges: C-1')
})

test('a commit that a hook takes off the branch leaves its ticket queued', async () => {
  const rig = gateRig({ game: {} })
  await rig.deposit('game', { 'a.txt': 'a2\n' })
  hook(rig.roots.game, 'post-commit', 'git reset --quiet HEAD~')
  expect(await rig.wave()).toEqual({ verdicts: 'refused', why: expect.stringContaining('no longer on its branch') })
  expect(rig.world.states()).toEqual(['T-1 queued'])
})

test('hooks and signing are honoured, and see the ticket alone', async () => {
  const rig = gateRig({ game: {} })
  const { game } = rig.roots
  const hooks = join(rig.folder, 'my hooks')
  const seen = join(rig.folder, 'seen')
  writeScript(join(hooks, 'pre-commit'), `git diff --cached --name-only >> '${seen}'`)
  writeScript(join(hooks, 'prepare-commit-msg'), 'printf "\\nSource: $2\\n" >> "$1"')
  writeScript(join(hooks, 'commit-msg'), 'echo "Reviewed: yes" >> "$1"')
  writeScript(join(hooks, 'post-commit'), `git log -1 --format=%s >> '${seen}'`)
  const signature = '-----BEGIN PGP SIGNATURE-----\\n\\nsigned\\n-----END PGP SIGNATURE-----\\n'
  const signer = `cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED D\\n' >&2; printf -- '${signature}'`
  git(game, 'config', 'core.hooksPath', hooks)
  git(game, 'config', 'commit.gpgSign', 'yes')
  git(game, 'config', 'gpg.program', writeScript(join(rig.folder, 'gpg'), 'exit 1'))
  writeFiles(game, { 'a.txt': 'staged\n' })
  git(game, 'add', 'a.txt')
  await rig.deposit('game', { 'b.txt': 'b2\n' })
  expect((await rig.wave()).why).toContain('gpg failed to sign')

  writeScript(join(rig.folder, 'gpg'), signer)
  await rig.wave()
  expect(git(game, 'cat-file', 'commit', 'HEAD')).toMatch(/gpgsig .*Write b.txt\n\nSource: message\nReviewed: yes$/s)
  expect(read(rig.folder, 'seen')).toBe('b.txt\nb.txt\nWrite b.txt\n')
  expect(git(game, 'show', '--name-only', '--format=')).toBe('b.txt')
  expect(git(game, 'status', '--short')).toBe('M  a.txt')
})

test('a lock that stays stops the wave and is left alone, even when it comes just after the commit', async () => {
  const rig = gateRig({ game: {} }, 100)
  const { game } = rig.roots
  const lock = join(game, '.git/index.lock')
  await rig.deposit('game', { 'a.txt': 'a2\n' })
  writeFileSync(lock, '')
  expect(await rig.wave()).toEqual({ verdicts: 'refused', why: expect.stringContaining(`holds ${lock}`) })

  rmSync(lock)
  const locker = hook(game, 'reference-transaction', `touch '${lock}'`)
  expect(await rig.wave()).toEqual({ verdicts: 'committed', why: expect.stringContaining(`holds ${lock}`) })
  expect(existsSync(lock)).toBe(true)

  for (const path of [lock, locker]) rmSync(path)
  await rig.wave()
  expect([rig.subjects('game'), git(game, 'status', '--short'), rig.world.queue.asks]).toEqual([
    ['Write a.txt'],
    '',
    [],
  ])
})

test('what is staged after a crash stays staged, and a status that fails disowns no commit', async () => {
  const { desk, world, roots, deposit, subjects } = gateRig({ game: {} })
  const { game } = roots
  await deposit('game', { 'a.txt': 'a2\n' })
  world.claim('end-of-day')
  const change = (rule) => (subjects('game').length > 0 ? Promise.reject(new Error('Killed')) : desk.change(rule))
  await expect(keepGate({ ...desk, change })).rejects.toThrow('Killed')
  writeFiles(game, { 'a.txt': 'staged since\n' })
  git(game, 'add', 'a.txt')
  git(game, 'config', 'status.showUntrackedFiles', 'nonsense')

  await keepGate({ ...desk, warn: () => undefined })
  expect(world.queue).toMatchObject({ tickets: [], stopped: null, reports: [{ remaining: [] }] })
  expect([subjects('game'), git(game, 'show', ':a.txt')]).toEqual([['Write a.txt'], 'staged since'])
})

test('a file that git is told to overlook is never taken for deleted, nor for free to write over', async () => {
  const rig = gateRig({ game: { sharedFiles: ['LOG'] } })
  const { game } = rig.roots
  git(game, 'update-index', '--skip-worktree', 'LOG')
  git(game, 'update-index', '--assume-unchanged', 'b.txt')
  await rig.deposit('game', { 'a.txt': 'a2\n' })
  expect(await rig.wave()).toEqual({ verdicts: 'committed unchanged', why: null })

  writeFiles(game, { notes: 'untracked' })
  const paths = ['LOG', 'b.txt', 'c.txt', 'notes/old/one', 'd.txt', 'd.txt/inner', 'new/file']
  expect(await hiddenInTheWay(game, paths)).toEqual(['LOG', 'b.txt', 'notes'])
})
