import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { isolatedGitEnv } from './git.ts'

/** For `expect.poll`, on a busy machine. */
export const patiently = { timeout: 20_000, interval: 25 }

/** A folder that goes when the test ends. Until then, the code under test ignores the machine's git settings. */
export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(`${tmpdir()}/vigie-`))
  for (const [name, value] of Object.entries(isolatedGitEnv)) vi.stubEnv(name, value)
  onTestFinished(async () => {
    vi.unstubAllEnvs()
    // On a retry, Node 20's `rmSync` does not look for files that a dying process has added meanwhile.
    await rm(folder, { recursive: true, force: true, maxRetries: 10, retryDelay: 200 })
  })
  return folder
}

export function writeScript(path: string, body: string): string {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 })
  return path
}
