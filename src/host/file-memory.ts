import { statSync } from 'node:fs'

/** A file's time moves in steps, so one that changed this recently may change again and keep its time. */
const SETTLED_AFTER_MS = 2000

/**
 * Reads a file or a folder again only once it has changed, so that a sweep costs one `stat` for each.
 * Gives null for one that is missing or cannot be read.
 */
export function readOnChange<Content>(
  read: (path: string) => Content | Promise<Content>,
  maxPaths: number,
): (path: string) => Promise<Content | null> {
  const known = new Map<string, { inode: number; changedAt: number; content: Content }>()

  return async (path) => {
    try {
      const stats = statSync(path, { throwIfNoEntry: false })
      const last = known.get(path)
      if (last && last.changedAt === stats?.ctimeMs && last.inode === stats.ino) return last.content
      known.delete(path)
      if (!stats) return null
      const isSettled = Date.now() - stats.ctimeMs > SETTLED_AFTER_MS
      const content = await read(path)
      if (known.size >= maxPaths) known.clear()
      if (isSettled) known.set(path, { inode: stats.ino, changedAt: stats.ctimeMs, content })
      return content
    } catch {
      return null
    }
  }
}
