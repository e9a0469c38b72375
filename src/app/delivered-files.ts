import { createHash, randomUUID } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { access, constants, copyFile, mkdir, open, realpath, rename, stat } from 'node:fs/promises'
import { basename, dirname, resolve } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { unlessMissing } from '../host/files.ts'
import type { Evidence } from '../rules/certificates/check.ts'
import { Refusal } from '../rules/refusal.ts'
import type { DeliveredFile } from '../rules/tasks/task.ts'
import type { App } from './app.ts'
import { deliveredFilePath } from './paths.ts'

async function hashOf(path: string): Promise<string> {
  const hash = createHash('sha256')
  await pipeline(createReadStream(path), hash)
  return hash.digest('hex')
}

type FoundFile = Omit<DeliveredFile, 'at' | 'sha256'>

async function findFile(app: App, worktree: string, path: string): Promise<FoundFile> {
  const source = await realpath(resolve(worktree, path)).catch(() => null)
  const found = source === null ? null : await stat(source)
  if (source === null || !found?.isFile()) throw new Refusal('invalid', 'file_not_found', { path })
  await access(source, constants.R_OK).catch(() => {
    throw new Refusal('invalid', 'file_unreadable', { path })
  })
  const limit = app.settings.limits.deliveredFileBytes
  if (found.size > limit) throw new Refusal('too_large', 'file_too_large', { path, limit })
  return { name: basename(path), source, bytes: found.size }
}

async function keepFile(app: App, file: FoundFile): Promise<Omit<DeliveredFile, 'at'>> {
  const incoming = deliveredFilePath(app.home, `incoming-${randomUUID()}`)
  await mkdir(dirname(incoming), { recursive: true, mode: 0o700 })
  await copyFile(file.source, incoming)
  const copy = await open(incoming)
  await copy.sync().finally(() => copy.close())
  const sha256 = await hashOf(incoming)
  await rename(incoming, deliveredFilePath(app.home, sha256))
  return { ...file, sha256 }
}

/** Copies files into the home under their hashes, where they outlive the worktree. If one is refused, none is copied. */
export async function keepFiles(app: App, worktree: string, paths: string[]): Promise<Omit<DeliveredFile, 'at'>[]> {
  const found = await Promise.all([...new Set(paths)].map((path) => findFile(app, worktree, path)))
  return Promise.all(found.map((file) => keepFile(app, file)))
}

/** The original may have been tidied away, but if it is there it must still be what was delivered. */
export async function checkFile(app: App, { name, source, sha256 }: DeliveredFile): Promise<Evidence['files'][number]> {
  const kept = await unlessMissing(hashOf(deliveredFilePath(app.home, sha256)))
  if (kept === null) return { name, state: 'missing' }
  const original = await hashOf(source).catch(() => sha256)
  return { name, state: kept === sha256 && original === sha256 ? 'intact' : 'changed' }
}
