import { breakLine, fitting, graphemes, type Range, widthOf } from '../rows/cells.ts'
import { type Row, span, windowStart } from '../rows/row.ts'
import type { Key } from './keys.ts'

export interface Draft {
  text: string
  cursor: number
  /** What was last cut, for Ctrl+Y. */
  cut: string
}

export interface DraftView {
  rows: Row[]
  cursor: { x: number; y: number }
  hidden: number
}

/** No grapheme or word is longer than this, and looking no further keeps a long paste quick to edit. */
const NEARBY = 200

export function draftOf(text = '', cut = ''): Draft {
  return { text, cursor: text.length, cut }
}

type Place = (draft: Draft) => number

const behind = ({ text, cursor }: Draft): string => text.slice(Math.max(0, cursor - NEARBY), cursor)
const ahead = ({ text, cursor }: Draft): string => text.slice(cursor, cursor + NEARBY)
const left: Place = (draft) => draft.cursor - (graphemes(behind(draft)).at(-1)?.length ?? 0)
const right: Place = (draft) => draft.cursor + (graphemes(ahead(draft))[0]?.length ?? 0)
const wordLeft: Place = (draft) => draft.cursor - (/\S*\s*$/u.exec(behind(draft))?.[0].length ?? 0)
const wordRight: Place = (draft) => draft.cursor + (/^\s*\S*/u.exec(ahead(draft))?.[0].length ?? 0)
const lineStart: Place = ({ text, cursor }) => text.slice(0, cursor).lastIndexOf('\n') + 1
const lineEnd: Place = ({ text, cursor }) => `${text}\n`.indexOf('\n', cursor)

const MOVES: Record<string, Place> = {
  ...{ left, right, 'ctrl+b': left, 'ctrl+f': right },
  ...{ 'alt+left': wordLeft, 'ctrl+left': wordLeft, 'alt+b': wordLeft },
  ...{ 'alt+right': wordRight, 'ctrl+right': wordRight, 'alt+f': wordRight },
  ...{ home: lineStart, 'ctrl+a': lineStart, end: lineEnd, 'ctrl+e': lineEnd },
}
const DELETIONS: Record<string, Place> = { backspace: left, delete: right, 'ctrl+d': right }
const CUTS: Record<string, Place> = {
  ...{ 'ctrl+w': wordLeft, 'alt+backspace': wordLeft, 'alt+d': wordRight },
  ...{ 'ctrl+u': lineStart, 'ctrl+k': lineEnd },
}
const LINE_BREAKS = ['ctrl+j', 'alt+enter', 'shift+enter']

function replaced(draft: Draft, to: number, put: string): Draft {
  const [start, end] = [Math.min(draft.cursor, to), Math.max(draft.cursor, to)]
  return { ...draft, text: draft.text.slice(0, start) + put + draft.text.slice(end), cursor: start + put.length }
}

let laidOut = { text: '', width: 0, ranges: [] as Range[] }

/** The last column is left for the cursor. */
function rangesOf(text: string, width: number): Range[] {
  if (laidOut.text === text && laidOut.width === width) return laidOut.ranges
  let offset = 0
  const ranges = text.split('\n').flatMap((line) => {
    const from = offset
    offset += line.length + 1
    return breakLine(line, width - 2).map(({ start, end }) => ({ start: from + start, end: from + end }))
  })
  laidOut = { text, width, ranges }
  return ranges
}

function cursorIn({ text, cursor }: Draft, ranges: Range[]): DraftView['cursor'] {
  const y = ranges.findLastIndex(({ start }) => start <= cursor)
  return { x: widthOf(text.slice(ranges[y]?.start, cursor)), y }
}

function movedByRow(draft: Draft, step: number, width: number): Draft | null {
  const ranges = rangesOf(draft.text, width)
  const { x, y } = cursorIn(draft, ranges)
  const row = ranges[y + step]
  if (!row) return null
  const moved = { ...draft, cursor: row.start + fitting(draft.text.slice(row.start, row.end), x).length }
  // The end of a wrapped row is the start of the next.
  return moved.cursor === ranges[y + step + 1]?.start ? { ...moved, cursor: left(moved) } : moved
}

/** Null for a key that is not the editor's, such as Enter, or ↑ on the first row. */
export function edit(draft: Draft, key: Key, width: number): Draft | null {
  const { name } = key
  if (key.text !== undefined) return replaced(draft, draft.cursor, key.text.replace(/\r\n?/g, '\n'))
  if (LINE_BREAKS.includes(name)) return replaced(draft, draft.cursor, '\n')
  if (name === 'ctrl+y') return replaced(draft, draft.cursor, draft.cut)
  if (name === 'up' || name === 'down') return movedByRow(draft, name === 'up' ? -1 : 1, width)
  if (MOVES[name]) return { ...draft, cursor: MOVES[name](draft) }
  if (DELETIONS[name]) return replaced(draft, DELETIONS[name](draft), '')
  if (!CUTS[name]) return null
  const to = CUTS[name](draft)
  return { ...replaced(draft, to, ''), cut: draft.text.substring(draft.cursor, to) || draft.cut }
}

export function viewDraft(draft: Draft, width: number, height: number): DraftView {
  const ranges = rangesOf(draft.text, width)
  const { x, y } = cursorIn(draft, ranges)
  const first = windowStart(ranges.length, height, y)
  const rows = ranges.slice(first, first + height).map(({ start, end }) => [span(draft.text.slice(start, end))])
  return { rows, cursor: { x, y: y - first }, hidden: ranges.length - rows.length }
}
