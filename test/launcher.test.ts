import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import { expect, onTestFinished, test } from 'vitest'
import { BUILT_CLI, PROJECT } from './support/sandbox.ts'

test('keeps compiled code after a good run, uses it, and replaces what is damaged', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'vigie-launcher-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  cpSync(dirname(BUILT_CLI), folder, { recursive: true, filter: (path) => !/\.cache|\/web$/.test(path) })
  const inspect = (file: string) =>
    execa(process.execPath, [join(folder, 'vigie.js'), 'inspect', file, '--json'], {
      env: { HOME: folder },
      extendEnv: false,
      cwd: join(PROJECT, 'test/fixtures/codex'),
      reject: false,
    })
  const caches = () => readdirSync(folder).flatMap((name) => (name.endsWith('.cache') ? [join(folder, name)] : []))
  const inodes = () => caches().map((path) => statSync(path).ino)

  expect((await inspect('missing.jsonl')).exitCode).toBe(1)
  expect(caches()).toEqual([])
  const { stdout } = await inspect('plan.jsonl')
  expect(JSON.parse(stdout).agent).toBe('codex')
  const kept = inodes()
  expect(kept.length).toBeGreaterThan(0)
  expect(await inspect('plan.jsonl')).toMatchObject({ stdout, stderr: '' })
  expect(inodes()).toEqual(kept)

  for (const path of caches()) writeFileSync(path, readFileSync(path).subarray(0, 100))
  expect(await inspect('plan.jsonl')).toMatchObject({ stdout, stderr: '' })
  for (const path of caches()) expect(statSync(path).size).toBeGreaterThan(100)
})
