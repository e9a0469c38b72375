import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, realpathSync, symlinkSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { createTmux } from '../../src/host/tmux.ts'
import { isolatedGitEnv } from './git.ts'

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url))
export const BUILT_CLI = join(resolve(process.env.VIGIE_DIST ?? join(PROJECT, 'dist')), 'vigie.js')

function located(program: string): string {
  return execFileSync('sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).trim()
}

/** A temporary world with an environment built from nothing. `remove` ends its tmux sessions and deletes it. */
export function createSandbox(parent = tmpdir()) {
  if (!existsSync(BUILT_CLI)) throw new Error('Vigie is not built: run "npm run build".')
  const folder = realpathSync(mkdtempSync(join(parent, 'vigie-')))
  const [userHome, home, bin, temporary] = ['user', 'home', 'bin', 'tmp'].map((name) => join(folder, name))
  for (const path of [userHome, home, bin, temporary]) mkdirSync(path)
  symlinkSync(process.execPath, join(bin, 'node'))
  for (const program of ['git', 'tmux']) symlinkSync(located(program), join(bin, program))
  const env: Record<string, string> = {
    ...isolatedGitEnv,
    PATH: `${bin}:/usr/bin:/bin`,
    HOME: userHome,
    TMPDIR: temporary,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    VIGIE_HOME: home,
  }
  const tmux = createTmux(home)
  async function remove() {
    await tmux.stopServer()
    await rm(folder, { recursive: true, force: true, maxRetries: 10, retryDelay: 200 })
  }
  return { folder, userHome, home, bin, env, tmux, remove }
}

export type Sandbox = ReturnType<typeof createSandbox>
