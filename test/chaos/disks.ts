import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect } from 'vitest'
import type { Mount, Rig } from './rig.ts'

const SIZE_BYTES = 16 * 2 ** 20

const works = ([program, ...args]: string[]) => spawnSync(program, args).status === 0

/** In namespaces of its own, so it needs no root, no other process sees it, and it goes with its last process. */
function mounting(folder: string, then: string) {
  const script = `mount -t tmpfs -o size=${SIZE_BYTES},mode=700 tmpfs "$0" && ${then}`
  return ['unshare', '--user', '--map-root-user', '--mount', 'sh', '-c', script, folder]
}

async function mount(home: string): Promise<Mount> {
  const [program, ...args] = mounting(home, 'echo mounted && exec cat')
  const holder = spawn(program, args)
  await once(holder.stdout, 'data')
  return {
    enter: ['nsenter', `--target=${holder.pid}`, '--user', '--mount', '--preserve-credentials'],
    root: `/proc/${holder.pid}/root`,
    release: () => holder.stdin.end(),
  }
}

/** The whole home is on it: the database, the log, the spool and the worktrees. */
export const smallDisk = {
  whyNot: () => !works(mounting(tmpdir(), 'nsenter --version')) && 'this system lets no user namespace mount a tmpfs',
  mount,
  /** Returns how to make room again. */
  fill(rig: Rig) {
    const ballast = join(rig.home, 'ballast')
    expect(() => writeFileSync(ballast, Buffer.alloc(SIZE_BYTES))).toThrow('ENOSPC')
    return () => rmSync(ballast)
  },
}

/** The server alone cannot make its database's log any longer, as under a quota. Agents can still write. */
export const fileSizeLimit = {
  whyNot: () => !works(['prlimit', '--version']) && 'this system has no `prlimit`',
  fill(rig: Rig) {
    const limit = (bytes: number | string) => execFileSync('prlimit', [`--pid=${rig.pid()}`, `--fsize=${bytes}:`])
    limit(statSync(join(rig.home, 'vigie.db-wal')).size)
    return () => limit('unlimited')
  },
}
