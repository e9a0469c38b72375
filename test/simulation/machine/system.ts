// The operating system, as far as the server uses it.
import * as realCrypto from 'node:crypto'
import { basename, dirname } from 'node:path'
import type * as Watch from '../../../src/agents/transcript/watch.ts'
import { world } from './current.ts'

function fileAt(path: string): { content: string; mtimeMs: number } {
  world.server.requirePower()
  const file = world.disk.files.get(path)
  if (file) return file
  throw Object.assign(new Error(`No such file: ${path}`), { code: 'ENOENT', syscall: 'open' })
}

async function rm(path: string): Promise<void> {
  world.server.requirePower()
  world.disk.files.delete(path)
}

async function writeFile(path: string, content: string): Promise<void> {
  world.server.requirePower()
  world.disk.write(path, content)
}

async function stat(path: string): Promise<object> {
  const { content, mtimeMs } = fileAt(path)
  return { ino: 1, size: content.length, mtimeMs, isDirectory: () => true }
}

export const fsPromises = {
  rm,
  writeFile,
  stat,
  lstat: stat,
  mkdir: async () => undefined,
  realpath: async (path: string) => path,
  readFile: async (path: string) => fileAt(path).content,
  rename: (from: string, to: string) => writeFile(to, fileAt(from).content).then(() => rm(from)),
  readdir: async (folder: string) =>
    [...world.disk.files.keys()]
      .filter((path) => path.startsWith(folder) && dirname(path) === folder)
      .map((path) => basename(path)),
}

export const fs = {
  openSync: () => 0,
  closeSync: () => undefined,
  realpathSync: (path: string) => path,
  fdatasync: (_file: number, done: () => void) => void world.time.after(world.random.between(1, 8), done),
}

export const timers = {
  setTimeout: <Value>(delayMs: number, value?: Value, { signal }: { signal?: AbortSignal } = {}) =>
    world.server.wait(delayMs, signal).then(() => value),
  setImmediate: () => world.time.sleep(0),
}

function randomBytes(count: number): Buffer {
  return Buffer.from(Array.from({ length: count }, () => world.random.between(0, 255)))
}

export const crypto = {
  ...realCrypto,
  randomBytes,
  randomUUID: () => randomBytes(16).toString('hex'),
  randomInt: (limit: number) => world.random.between(0, limit - 1),
}

export const os = { hostname: () => 'simulated', homedir: () => '/' }

export const sqlite = {
  DatabaseSync: new Proxy(Object, { construct: () => world.database.connect() }),
}

export const watch = {
  createFileWatcher() {
    const watchPath = (path: string, onChange: () => void): (() => void) =>
      world.server.hasPower ? world.disk.watch(path, onChange) : () => undefined
    return { watch: watchPath, watchFolder: watchPath, close: () => undefined }
  },
} satisfies Partial<typeof Watch>

/** For what must never be reached. */
export const nothing = {}
