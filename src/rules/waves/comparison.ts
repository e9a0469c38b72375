import { Refusal } from '../refusal.ts'
import { type FileChange, someOf } from './queue.ts'

export function pathsOf(files: FileChange[]): string[] {
  return files.map(({ path }) => path)
}

/** How what git finds differs from what a ticket lists, by path. */
export function compareFiles(
  listed: FileChange[],
  found: FileChange[],
): { outside: string[]; moved: string[]; changed: string[] } {
  const wanted = new Set(pathsOf(listed))
  const byPath = new Map(found.map((file) => [file.path, file]))
  const differs = (side: 'before' | 'after') => (file: FileChange) => {
    const seen = byPath.get(file.path)
    return seen ? seen[side] !== file[side] : side === 'after'
  }
  return {
    outside: pathsOf(found).filter((path) => !wanted.has(path)),
    moved: pathsOf(listed.filter(differs('before'))),
    changed: pathsOf(listed.filter(differs('after'))),
  }
}

export function isAsListed(listed: FileChange[], found: FileChange[]): boolean {
  return Object.values(compareFiles(listed, found)).every(({ length }) => length === 0)
}

/** `changedBy` says who to suspect: anybody since the deposit, or the check and the hooks just now. */
export function requireAsListed(listed: FileChange[], found: FileChange[], changedBy: 'anybody' | 'hooks'): void {
  const { outside, moved, changed } = compareFiles(listed, found)
  if (outside.length > 0) throw new Refusal('conflict', 'wave_outside_list', { paths: someOf(outside) })
  if (moved.length > 0) throw new Refusal('conflict', 'wave_paths_committed', { paths: someOf(moved) })
  if (changed.length > 0) throw new Refusal('conflict', `wave_changed_by_${changedBy}`, { paths: someOf(changed) })
}
