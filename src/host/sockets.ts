import { createHash } from 'node:crypto'
import { lstatSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { Refusal } from '../rules/refusal.ts'

/** macOS allows 104 bytes and Linux 108, the final NUL included. */
const maxSocketBytes = 100

/**
 * Where the socket of a private folder goes: in it if the path fits, else in a short one that is as private.
 * It is the same in any environment, since a restarted Vigie must find its agents again.
 */
export function socketIn(owner: string, name: string): string {
  const socket = join(owner, name)
  if (Buffer.byteLength(socket) <= maxSocketBytes) return socket
  const user = process.getuid?.()
  const path = `/tmp/vigie-${user}`
  mkdirSync(path, { recursive: true, mode: 0o700 })
  const folder = lstatSync(path)
  if (!folder.isDirectory() || folder.uid !== user || (folder.mode & 0o077) !== 0) {
    throw new Refusal('forbidden', 'socket_folder_not_private', { path })
  }
  return join(path, `${createHash('sha256').update(socket).digest('hex').slice(0, 24)}.sock`)
}
