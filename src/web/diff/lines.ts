import { type ChangeData, type HunkData, parseDiff } from 'react-diff-view'
import type { DiffView } from '../../app/api.ts'

export type DiffFile = DiffView['files'][number]

/** A line is known by its code too, so that a comment never lands on what has since taken its number. */
export interface Line {
  side: 'old' | 'new'
  line: number
  code: string
}

const parsed = new WeakMap<DiffFile, HunkData[]>()

export function hunksOf(file: DiffFile): HunkData[] {
  const hunks = parsed.get(file) ?? (file.patch ? parseDiff(file.patch).flatMap((part) => part.hunks) : [])
  parsed.set(file, hunks)
  return hunks
}

export function lineOf(change: ChangeData): Line {
  const line = change.type === 'normal' ? change.newLineNumber : change.lineNumber
  return { side: change.type === 'delete' ? 'old' : 'new', line, code: change.content }
}

export function isSameLine(one: Line, other: Line): boolean {
  return one.line === other.line && one.side === other.side && one.code === other.code
}

export function findChange(file: DiffFile, line: Line): ChangeData | undefined {
  return hunksOf(file)
    .flatMap(({ changes }) => changes)
    .find((change) => isSameLine(lineOf(change), line))
}
