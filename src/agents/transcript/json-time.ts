import type { JsonIndex } from './json-index.ts'

const USUAL_DATE = /\d{4}-\d\d-\d\dT[0-2]\d:[0-5]\d:[0-5]\d\.\d{3}Z"/y
const DIGIT_ZERO = 0x30

/** Nearly every line has a date, on the same day as the line before, and `Date.parse` is slow. */
const lastDay = { digits: 0, at: Number.NaN }

export function timeAt({ bytes, raw }: JsonIndex, start: number, end: number): number | null {
  USUAL_DATE.lastIndex = start
  const at = USUAL_DATE.test(raw) ? usualTimeAt(bytes, start) : Date.parse(raw.slice(start, end))
  return Number.isNaN(at) ? null : at
}

function usualTimeAt(bytes: Buffer, start: number): number {
  const digits =
    digitsAt(bytes, start, 4) * 10_000 + digitsAt(bytes, start + 5, 2) * 100 + digitsAt(bytes, start + 8, 2)
  if (digits !== lastDay.digits) {
    lastDay.digits = digits
    lastDay.at = Date.parse(bytes.toString('latin1', start, start + 10))
  }
  const minutes = digitsAt(bytes, start + 11, 2) * 60 + digitsAt(bytes, start + 14, 2)
  return lastDay.at + (minutes * 60 + digitsAt(bytes, start + 17, 2)) * 1000 + digitsAt(bytes, start + 20, 3)
}

/** Negative unless they are all digits. */
export function digitsAt(bytes: Buffer, start: number, length: number): number {
  let value = 0
  for (let at = start; at < start + length; at += 1) {
    const digit = (bytes[at] ?? 0) - DIGIT_ZERO
    if (digit < 0 || digit > 9) return -1
    value = value * 10 + digit
  }
  return value
}
