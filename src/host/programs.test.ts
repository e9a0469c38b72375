import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { scratchFolder, writeScript } from '../../test/support/scratch.ts'
import { findProgram, programVersion, requireHostPrograms } from './programs.ts'
import { inspectRepository } from './repository.ts'
import { createTmux } from './tmux.ts'

test('finds only executable files, on the given PATH or by path', async () => {
  const dir = scratchFolder()
  mkdirSync(`${dir}/a/tool`, { recursive: true })
  writeFileSync(`${dir}/tool`, '')
  const tool = writeScript(`${dir}/b/tool`, '')
  expect(await findProgram('tool', { PATH: `${dir}/a:${dir}:${dir}/b` })).toBe(tool)
  expect(await findProgram(tool, {})).toBe(tool)
  expect(await findProgram('git', { PATH: dir })).toBeNull()
})

test('reads versions', async () => {
  const dir = scratchFolder()
  expect(await programVersion([process.execPath], process.env)).toBe(process.versions.node)
  expect(await programVersion(['tmux'], process.env)).toMatch(/^\d+\.\d+$/)
  expect(await programVersion([`${dir}/none`], process.env)).toBeNull()
  expect(await programVersion([writeScript(`${dir}/broken`, 'echo 1.2; exit 1')], process.env)).toBeNull()
})

test('a missing git or tmux is refused with the remedy', async () => {
  const dir = scratchFolder()
  await requireHostPrograms()
  const git = await findProgram('git', process.env)
  vi.stubEnv('PATH', dir)
  await expect(requireHostPrograms()).rejects.toThrow('install git')
  await expect(inspectRepository(dir)).rejects.toThrow('install git')
  symlinkSync(`${git}`, `${dir}/git`)
  await expect(requireHostPrograms()).rejects.toThrow('install tmux')
  await expect(createTmux(dir).panes()).rejects.toThrow('install tmux')
})
