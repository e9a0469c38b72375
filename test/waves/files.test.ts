import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { git, writeFiles } from '../support/git.ts'
import { depositFiles, endDay, sharedSetup, subjects } from '../support/shared-checkout.ts'
import { startVigie } from '../support/vigie.ts'

test('any kind of file commits exactly as listed, and what is no file of the repository is refused', async () => {
  const names = ['a.ts', 'b.ts', 'gone', 'old name', 'run.sh', 'was-file', 'was-folder/inner', 'src/kept.ts']
  const files = { ...Object.fromEntries(names.map((name) => [name, `${name}\n`])), '.gitignore': '.env\n' }
  const vigie = await startVigie(sharedSetup('sharedFiles: [LOG]', files))
  const { repo } = vigie
  const at = (path: string) => join(repo, path)
  const written = {
    'b.ts': 'b\n',
    'crlf.txt': 'one\r\ntwo\r\n',
    'été 日本.md': 'é\n',
    '*.ts': 'star\n',
    '-rf': 'dash\n',
    ':(top)x': 'colon\n',
    'line\nbreak': 'n\n',
  }
  const binary = Buffer.from([0, 255, 13, 10, 26, 0])
  writeFiles(repo, { 'a.ts': 'staged\n' })
  git(repo, 'add', 'a.ts')
  rmSync(at('was-file'))
  rmSync(at('was-folder'), { recursive: true })
  writeFiles(repo, {
    ...written,
    'a.ts': 'staged, then changed\n',
    'other.ts': '',
    '.env': 'KEY=1',
    'was-file/inner': '',
    'was-folder': '',
  })
  writeFileSync(at('sprite.png'), binary)
  rmSync(at('gone'))
  renameSync(at('old name'), at('new name'))
  chmodSync(at('run.sh'), 0o755)
  symlinkSync('../outside', at('link'))
  mkdirSync(join(vigie.folder, 'outside'))
  writeFiles(vigie.folder, { 'outside/secret': '' })

  const refusals = [
    ['../outside/secret', 'ticket_path_outside'],
    [join(vigie.folder, 'outside/secret'), 'ticket_path_outside'],
    ['link/secret', 'ticket_path_outside'],
    ['.git/config', 'ticket_path_in_git'],
    ['src/../.GIT/hooks/pre-commit', 'ticket_path_in_git'],
    ['src', 'ticket_path_is_folder'],
    ['.', 'ticket_path_is_folder'],
    ['?.ts', 'ticket_paths_unchanged'],
    ['src/kept.ts', 'ticket_paths_unchanged'],
    ['was-file/inner', 'ticket_paths_missing'],
    ['.env', 'ticket_paths_ignored'],
    ['LOG', 'ticket_path_shared'],
  ]
  const refusalOf = (paths: string[]) =>
    vigie.call('POST /api/tickets', { paths, message: 'No' }).catch(({ code }) => code)
  for (const [path, code] of refusals) expect([path, await refusalOf([path])]).toEqual([path, code])
  expect(await refusalOf(Array.from({ length: 10_001 }, (_, index) => `f${index}`))).toBe('ticket_too_many_paths')

  const moved = ['gone', 'old name', 'new name', 'was-file', 'was-file/inner', 'was-folder', 'was-folder/inner']
  const paths = [...Object.keys(written), ...moved, 'sprite.png', 'run.sh', 'link']
  const message = '# Everything\n\n- at once'
  expect((await vigie.cli('tickets', 'deposit', '--message', message, '--', ...paths)).stdout).toContain('T-1')
  expect(await refusalOf(['b.ts'])).toBe('ticket_path_frozen')
  expect((await vigie.call('GET /api/tickets/{id}', { id: 'T-1' })).patch).toContain('rename to new name')

  const lock = at('.git/index.lock')
  writeFileSync(lock, 'theirs')
  const wave = endDay(vigie)
  const hasMadeCommit = () => git(repo, 'fsck', '--dangling').includes('dangling commit')
  await expect.poll(hasMadeCommit).toBe(true)
  expect([readFileSync(lock, 'utf8'), subjects(repo)]).toEqual(['theirs', []])
  rmSync(lock)
  expect(await wave).toMatchObject({ stopped: false, waves: [{ remaining: [{ count: 2 }] }] })

  const committed = git(repo, 'diff-tree', '-r', '-z', '--name-only', 'HEAD~', 'HEAD').split('\0').filter(Boolean)
  expect([committed.sort(), git(repo, 'log', '-1', '--format=%B')]).toEqual([paths.sort(), message])
  expect(git(repo, 'status', '--short')).toBe('MM a.ts\n?? other.ts')
  expect(git(repo, 'show', ':a.ts')).toBe('staged')
  const clone = join(vigie.folder, 'clone')
  git(repo, 'clone', '--quiet', '.', clone)
  for (const [path, content] of Object.entries(written)) expect(readFileSync(join(clone, path), 'utf8')).toBe(content)
  expect(readFileSync(join(clone, 'sprite.png'))).toEqual(binary)
  expect(git(repo, 'ls-tree', 'HEAD', 'link', 'run.sh')).toMatch(/^120000 .*\n100755 /)
})

test('a restore is committed at once and alone, and never over uncommitted work', async () => {
  const vigie = await startVigie(sharedSetup('', { 'art/hero.png': 'good', 'art/map.png': 'map' }))
  const { repo } = vigie
  await depositFiles(vigie, repo, { 'art/hero.png': 'bad', 'art/extra.png': 'extra' })
  await endDay(vigie)
  await depositFiles(vigie, repo, { 'waits.txt': 'x' })
  const restore = (commit: string) => vigie.call('POST /api/queue/restore', { paths: ['art'], commit })
  await expect(restore('--help')).rejects.toMatchObject({ code: 'restore_commit_unknown' })
  await expect(restore('HEAD')).rejects.toMatchObject({ code: 'restore_nothing' })
  writeFiles(repo, { 'art/hero.png': 'unsaved', 'art/map.png': 'being drawn' })
  await expect(restore('HEAD~')).rejects.toMatchObject({ code: 'restore_would_lose' })

  git(repo, 'update-index', '--assume-unchanged', 'art/hero.png')
  await expect(restore('HEAD~')).rejects.toMatchObject({ code: 'restore_would_lose' })
  git(repo, 'update-index', '--no-assume-unchanged', 'art/hero.png')

  writeFiles(repo, { 'art/hero.png': 'bad' })
  expect((await vigie.cli('restore-files', 'art', '--from', 'HEAD~')).stdout).toMatch(/restore\n {2}committed +T-3/)
  expect(subjects(repo)).toEqual(['Write art/hero.png', expect.stringMatching(/^Restore art from \w{8}$/)])
  expect([git(repo, 'diff', 'HEAD~2', 'HEAD'), existsSync(join(repo, 'art/extra.png'))]).toEqual(['', false])
  expect(git(repo, 'status', '--short')).toBe('M art/map.png\n?? waits.txt')

  writeFiles(repo, { 'waits.txt': 'changed' })
  const stopped = await vigie.cli('wave', '--trigger', 'push', '--json')
  expect([stopped.exitCode, JSON.parse(stopped.stdout).stopped]).toEqual([1, true])
  expect(await vigie.call('POST /api/tickets/{id}/withdraw', { id: 'T-2' })).toMatchObject({ state: 'withdrawn' })
  expect((await vigie.call('GET /api/asks')).items).toEqual([])
  expect(JSON.parse((await vigie.cli('tickets', '--json')).stdout)).toMatchObject({ items: [], stoppedBecause: null })
})
