import { type FSWatcher, watch } from 'node:fs'
import { basename, dirname, resolve } from 'node:path'

export interface FileWatcher {
  /** Calls back after the file appears, changes or goes. Returns the way to stop. */
  watch(path: string, onChange: () => void): () => void
  /** The same for a folder and its direct entries. */
  watchFolder(path: string, onChange: () => void): () => void
  close(): void
}

/** Gets the entries of a folder that changed, or null when the path itself may have. */
type Listener = (names: Set<string> | null) => void

interface Watched {
  path: string
  isFolder: boolean
  listeners: Set<Listener>
  watcher: FSWatcher | null
  /** Set while the path is missing, and its folder is watched for it. */
  leaveFolder: (() => void) | null
}

/**
 * Files are watched themselves, not through their folder: macOS tells a folder nothing of a file that is kept open.
 * Changes can be missed, as when the system has no watch left to give, so callers also sweep.
 */
export function createFileWatcher(): FileWatcher {
  const all = new Map<string, Watched>()
  const changed = new Map<Watched, Set<string> | null>()
  let isClosed = false

  function subscribe(path: string, isFolder: boolean, listener: Listener): () => void {
    if (isClosed) return () => {}
    const key = isFolder ? `${path}/` : path
    const watched = all.get(key) ?? { path, isFolder, listeners: new Set(), watcher: null, leaveFolder: null }
    all.set(key, watched)
    watched.listeners.add(listener)
    if (!watched.watcher) attach(watched)
    return () => {
      if (!watched.listeners.delete(listener) || watched.listeners.size > 0) return
      all.delete(key)
      release(watched)
    }
  }

  /** A watch follows an inode, so it is taken anew whenever the path may have come to name another. */
  function attach(watched: Watched): void {
    let isMissing = rewatch(watched) === 'missing'
    const folder = dirname(watched.path)
    if (isMissing && !watched.leaveFolder && folder !== watched.path) {
      const name = basename(watched.path)
      watched.leaveFolder = subscribe(folder, true, (names) => {
        if (names === null || names.has(name)) note(watched, null)
      })
      // It may have appeared before its folder was watched.
      isMissing = rewatch(watched) === 'missing'
    }
    if (!isMissing) {
      watched.leaveFolder?.()
      watched.leaveFolder = null
    }
  }

  function rewatch(watched: Watched): 'watching' | 'missing' | 'refused' {
    const previous = watched.watcher
    watched.watcher = null
    try {
      // An event on a folder itself carries the folder's own name.
      watched.watcher = watch(watched.path, { persistent: false }, (_event, name) =>
        note(watched, watched.isFolder && name !== basename(watched.path) ? name : null),
      ).on('error', () => note(watched, null))
      return 'watching'
    } catch (error) {
      const code = error instanceof Error && 'code' in error ? error.code : null
      return code === 'ENOENT' || code === 'ENOTDIR' ? 'missing' : 'refused'
    } finally {
      previous?.close()
    }
  }

  function note(watched: Watched, name: string | null): void {
    if (changed.size === 0) setImmediate(tell)
    const names = changed.get(watched)
    changed.set(watched, name === null || names === null ? null : (names ?? new Set<string>()).add(name))
  }

  function tell(): void {
    const changes = [...changed]
    changed.clear()
    for (const [watched, names] of changes) {
      if (watched.listeners.size === 0) continue
      if (names === null) attach(watched)
      for (const listener of [...watched.listeners]) {
        if (watched.listeners.has(listener)) listener(names)
      }
    }
  }

  function release(watched: Watched): void {
    watched.listeners.clear()
    watched.watcher?.close()
    watched.leaveFolder?.()
  }

  return {
    watch: (path, onChange) => subscribe(resolve(path), false, () => onChange()),
    watchFolder: (path, onChange) => subscribe(resolve(path), true, () => onChange()),
    close() {
      isClosed = true
      for (const watched of all.values()) release(watched)
      all.clear()
    },
  }
}
