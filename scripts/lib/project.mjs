import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = resolve(fileURLToPath(new URL('../..', import.meta.url)))
export const dist = resolve(process.env.VIGIE_DIST ?? join(root, 'dist'))

export function readJson(...path) {
  return JSON.parse(readFileSync(join(...path), 'utf8'))
}

export function fail(sentence) {
  console.error(sentence)
  process.exit(1)
}

/** Runs a step of preparation. All that it prints goes to stderr, since stdout belongs to the command that follows. */
export function succeeds(program, args, options = {}) {
  return spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2], ...options }).status === 0
}
