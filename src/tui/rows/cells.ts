import stringWidth from 'string-width'
import { printable } from '../../cli/output.ts'

const segmenter = new Intl.Segmenter()
/** The segmenter's time grows with the square of its input. */
const SEGMENTED_AT_ONCE = 512
const ASCII = /^[ -~]*$/
const CANNOT_START_A_ROW = /^[、。，．・：；！？」』）】ーっゃゅょッャュョ]/
const widths = new Map<string, number>()

export interface Range {
  start: number
  end: number
}

/** Text as it is drawn on one row: nothing in it can move the cursor or drive the terminal. */
export function drawable(text: string): string {
  return printable(text.replaceAll('\t', '    ')).replace(/[\n\u2028\u2029]/g, ' ')
}

export function graphemes(text: string): string[] {
  if (ASCII.test(text)) return text.split('')
  const found: string[] = []
  for (let at = 0; at < text.length; at += SEGMENTED_AT_ONCE) {
    // The cut may have fallen inside the last grapheme, or inside a surrogate pair that belongs to the one before.
    const chunk = found.splice(-2).join('') + text.slice(at, at + SEGMENTED_AT_ONCE)
    for (const { segment } of segmenter.segment(chunk)) found.push(segment)
  }
  return found
}

function cellsOf(grapheme: string): number {
  const width = widths.get(grapheme) ?? stringWidth(drawable(grapheme))
  widths.set(grapheme, width)
  return width
}

export function widthOf(text: string): number {
  return graphemes(text).reduce((sum, grapheme) => sum + cellsOf(grapheme), 0)
}

function mayBreakBetween(before: string, after: string): boolean {
  if (after === ' ' || CANNOT_START_A_ROW.test(after)) return false
  return before === ' ' || cellsOf(before) === 2 || cellsOf(after) === 2
}

/** Cuts one line into rows, between words where it can. A row may overhang by one space. */
export function breakLine(line: string, width: number): Range[] {
  const rows: Range[] = []
  let [start, at, used, previous] = [0, 0, 0, '']
  let lastBreak = { at: 0, used: 0 }
  for (const grapheme of graphemes(line)) {
    if (mayBreakBetween(previous, grapheme)) lastBreak = { at, used }
    const cells = cellsOf(grapheme)
    while (at > start && used + cells > width + (grapheme === ' ' ? 1 : 0)) {
      const cut = lastBreak.at > start ? lastBreak : { at, used }
      rows.push({ start, end: cut.at })
      start = cut.at
      used -= cut.used
    }
    at += grapheme.length
    used += cells
    previous = grapheme
  }
  return [...rows, { start, end: line.length }]
}

/** The longest start of the text that fits. */
export function fitting(text: string, width: number): string {
  let [end, used] = [0, 0]
  for (const grapheme of graphemes(text)) {
    used += cellsOf(grapheme)
    if (used > width) break
    end += grapheme.length
  }
  return text.slice(0, end)
}
