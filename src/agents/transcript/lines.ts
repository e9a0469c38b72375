import { createHash } from 'node:crypto'
import { closeSync, constants, openSync, readSync } from 'node:fs'
import { Json } from './json.ts'
import { createJsonIndex, indexJson, type JsonIndex } from './json-index.ts'

const BATCH_BYTES = 2 * 1024 * 1024
/** Lines are indexed this many at a time. A larger string would need fresh memory, and not fit the processor's cache. */
const WINDOW_BYTES = 64 * 1024
const MAX_LINE_BYTES = 32 * 1024 * 1024
const SHORT_LINE_BYTES = 256 * 1024
const FINGERPRINT_BYTES = 1024
const NEWLINE = 0x0a
const CLOSING_BRACE = 0x7d
const BYTE_ORDER_MARK = Buffer.from('\ufeff')

export interface Position {
  /** Where the first unread line starts. */
  offset: number
  /** How far the file was looked at. No line ends between `offset` and here. */
  seen: number
  /** Of the last bytes seen. While they are in place the file has only grown, whatever its inode. */
  fingerprint: string
}

export const START: Position = { offset: 0, seen: 0, fingerprint: fingerprintOf(Buffer.alloc(0)) }

interface Source {
  file: number
  size: number
}

/** Every read shares it, because fresh memory costs more than filling it. What is never filled takes no memory. */
const space = Buffer.allocUnsafeSlow(BATCH_BYTES + SHORT_LINE_BYTES + FINGERPRINT_BYTES)

export interface LineVisitor {
  /** A sticky pattern. Lines that start this way are passed over. */
  passOver?: RegExp
  /** Gets each line that is whole JSON. The value must not be kept. */
  line(line: Json): void
  skipped(bytes: number): void
}

/**
 * Visits the next batch of lines. Null, with nothing visited, when the file was truncated or replaced.
 * It blocks: lines are read just after they are written, when handing a read to another thread costs more than the read.
 */
export function readLines(path: string, size: number, from: Position, visitor: LineVisitor): Position | null {
  if (size < from.seen) return null
  // Without this flag, opening a named pipe would wait for ever.
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)
  try {
    return readBatch({ file, size }, from, visitor)
  } finally {
    closeSync(file)
  }
}

function readBatch(source: Source, from: Position, visitor: LineVisitor): Position | null {
  const { size } = source
  const base = Math.max(0, from.seen - FINGERPRINT_BYTES)
  const seen = Math.min(size, from.seen + BATCH_BYTES)
  // A short unfinished line comes with the same read. A long one is fetched only once its end is known.
  const start = from.seen - from.offset <= SHORT_LINE_BYTES ? Math.min(base, from.offset) : base
  let bytes = readRange(source, start, seen)
  if (bytes.length < seen - start) return null
  if (fingerprintOf(bytes.subarray(0, from.seen - start)) !== from.fingerprint) return null
  const fingerprint = fingerprintOf(bytes)

  let { offset } = from
  const newline = bytes.indexOf(NEWLINE, from.seen - start)
  const lineBytes = (newline < 0 ? seen : start + newline) - offset
  const mayEndBare = seen === size && bytes.at(-1) === CLOSING_BRACE
  if (newline < 0 && (!mayEndBare || lineBytes > MAX_LINE_BYTES)) return { offset, seen, fingerprint }
  if (lineBytes > MAX_LINE_BYTES) {
    visitor.skipped(lineBytes)
    offset += lineBytes + 1
  }
  bytes = offset < start ? readRange(source, offset, seen) : bytes.subarray(offset - start)
  return { offset: offset + visitLines(bytes, mayEndBare, visitor), seen, fingerprint }
}

/** Returns how many bytes it took. A last line with no newline is taken if it is whole, since it cannot go on. */
function visitLines(bytes: Buffer, mayEndBare: boolean, visitor: LineVisitor): number {
  const wholeEnd = bytes.lastIndexOf(NEWLINE) + 1
  let start = bytes.subarray(0, BYTE_ORDER_MARK.length).equals(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0
  while (start < wholeEnd) {
    const end = bytes.indexOf(NEWLINE, Math.min(start + WINDOW_BYTES, wholeEnd - 1)) + 1
    visitWholeLines(createJsonIndex(bytes.subarray(start, end)), visitor)
    start = end
  }
  const last = mayEndBare ? createJsonIndex(bytes.subarray(start)) : null
  if (!last || !indexJson(last, 0, last.bytes.length)) return start
  visitor.line(new Json(last, 0))
  return bytes.length
}

function visitWholeLines(index: JsonIndex, visitor: LineVisitor): void {
  const { raw } = index
  const { passOver } = visitor
  for (let start = 0; start < raw.length; ) {
    const end = raw.indexOf('\n', start)
    if (passOver) passOver.lastIndex = start
    if (!passOver?.test(raw) && indexJson(index, start, end)) visitor.line(new Json(index, 0))
    start = end + 1
  }
}

function readRange({ file }: Source, start: number, end: number): Buffer {
  const bytes = end - start <= space.length ? space.subarray(0, end - start) : Buffer.allocUnsafe(end - start)
  let filled = 0
  while (filled < bytes.length) {
    const bytesRead = readSync(file, bytes, filled, bytes.length - filled, start + filled)
    if (bytesRead === 0) break
    filled += bytesRead
  }
  return bytes.subarray(0, filled)
}

function fingerprintOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes.subarray(-FINGERPRINT_BYTES)).digest('base64url').slice(0, 16)
}
