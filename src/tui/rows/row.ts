import { breakLine, fitting, widthOf } from './cells.ts'

/** `need` is the accent, which is kept for what needs the person. */
export type Style = 'bold' | 'dim' | 'italic' | 'underline' | 'struck' | 'code' | 'need' | 'good' | 'bad'

export interface Span {
  text: string
  styles: Style[]
}

/** Everything is laid out in rows before Ink draws it, since what is live must be known to fit the terminal. */
export type Row = Span[]

export function span(text: string, ...styles: Style[]): Span {
  return { text, styles }
}

export function textOf(row: Row): string {
  return row.map(({ text }) => text).join('')
}

export function restyled(row: Row, ...styles: Style[]): Row {
  return row.map((one) => span(one.text, ...one.styles, ...styles))
}

function slice(row: Row, start: number, end: number): Row {
  let at = 0
  return row.flatMap(({ text, styles }) => {
    const part = text.slice(Math.max(start - at, 0), Math.max(end - at, 0))
    at += text.length
    return part ? [{ text: part, styles }] : []
  })
}

export function wrap(width: number, ...spans: Span[]): Row[] {
  const whole = spans.map(({ text, styles }) => ({ text: text.replaceAll('\r\n', '\n'), styles }))
  let offset = 0
  return textOf(whole)
    .split('\n')
    .flatMap((line) => {
      const from = offset
      offset += line.length + 1
      return breakLine(line, width).map(({ start, end }) =>
        slice(whole, from + start, from + start + fitting(line.slice(start, end), Math.max(width, 2)).length),
      )
    })
}

/** One row, which ends in an ellipsis if it was cut. */
export function clip(width: number, ...spans: Span[]): Row {
  const text = textOf(spans)
  if (widthOf(text) <= width) return spans
  return [...slice(spans, 0, fitting(text, width - 1).length), span('…', 'dim')]
}

export function hanging(first: Span, rows: Row[], rest: Span = span(' '.repeat(widthOf(first.text)))): Row[] {
  return rows.map((row, index) => [index === 0 ? first : rest, ...row])
}

/** A mark, then wrapped text that stays clear of it. */
export function marked(width: number, mark: Span, ...spans: Span[]): Row[] {
  return hanging(mark, wrap(width - widthOf(mark.text), ...spans))
}

export function barred(rows: Row[], style: Style = 'dim'): Row[] {
  const bar = span('│ ', style)
  return hanging(bar, rows, bar)
}

/** A blank row between the blocks that have any. */
export function spaced(...blocks: Row[][]): Row[] {
  return blocks.filter((rows) => rows.length > 0).flatMap((rows, index) => (index > 0 ? [[], ...rows] : rows))
}

/** Where to start showing `height` of `count` rows, for the row `focus` to be among them. */
export function windowStart(count: number, height: number, focus: number): number {
  return Math.max(0, Math.min(focus - Math.floor(height / 2), count - height))
}
