/** Three numbers per key or value: where it starts, where it ends, and the slot of what follows it. */
export const SLOT_SIZE = 3
export const END = 1
export const NEXT = 2

export const QUOTE = 0x22
export const OPEN_ARRAY = 0x5b
export const OPEN_OBJECT = 0x7b
const BACKSLASH = 0x5c
const CLOSE_ARRAY = 0x5d
const CLOSE_OBJECT = 0x7d
const COLON = 0x3a
const COMMA = 0x2c
const SPACE = 0x20
const SCALAR_STARTS = new Set(Buffer.from('-0123456789tfn'))

export interface JsonIndex {
  bytes: Buffer
  /** The same bytes, one character each: searching a string is much cheaper than searching a buffer. */
  raw: string
  slots: Int32Array
}

export function createJsonIndex(bytes: Buffer): JsonIndex {
  return { bytes, raw: bytes.toString('latin1'), slots: new Int32Array(256 * SLOT_SIZE) }
}

/**
 * Notes where each key and value lies between two offsets, decoding nothing, in place of what was noted before.
 * False unless there is exactly one whole object or array. Commas and colons are not checked.
 */
export function indexJson(index: JsonIndex, from: number, to: number): boolean {
  const { bytes, raw } = index
  let { slots } = index
  let free = 0
  // While a container is open, its NEXT holds the container around it.
  let open = -1
  let at = from
  while (at < to) {
    const byte = bytes[at] ?? 0
    if (byte === COLON || byte === COMMA || byte <= SPACE) {
      at += 1
    } else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) {
      if (open < 0 || bytes[slots[open] ?? 0] !== (byte === CLOSE_OBJECT ? OPEN_OBJECT : OPEN_ARRAY)) return false
      const outer = slots[open + NEXT] ?? -1
      at += 1
      slots[open + END] = at
      slots[open + NEXT] = free
      open = outer
    } else {
      if (open < 0 && free > 0) return false
      if (free === slots.length) slots = grow(index)
      slots[free] = at
      if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
        slots[free + NEXT] = open
        open = free
        at += 1
      } else {
        at = byte === QUOTE ? endOfString(bytes, raw, at) : endOfScalar(bytes, at, to)
        if (at === 0 || at > to || open < 0) return false
        slots[free + END] = at
        slots[free + NEXT] = free + SLOT_SIZE
        // Saves a turn of the loop.
        if (bytes[at] === COLON || bytes[at] === COMMA) at += 1
      }
      free += SLOT_SIZE
    }
  }
  return open < 0 && free > 0
}

/** Zero when it has no end. */
function endOfString(bytes: Buffer, raw: string, start: number): number {
  let quote = start
  for (;;) {
    quote = raw.indexOf('"', quote + 1)
    if (quote < 0) return 0
    let before = quote - 1
    while (bytes[before] === BACKSLASH) before -= 1
    if (((quote - before) & 1) === 1) return quote + 1
  }
}

function endOfScalar(bytes: Buffer, start: number, to: number): number {
  if (!SCALAR_STARTS.has(bytes[start] ?? 0)) return 0
  for (let at = start + 1; at < to; at += 1) {
    const byte = bytes[at] ?? 0
    if (byte === COMMA || byte === CLOSE_OBJECT || byte === CLOSE_ARRAY || byte <= SPACE) return at
    if (byte === QUOTE) break
  }
  return 0
}

function grow(index: JsonIndex): Int32Array {
  const slots = new Int32Array(index.slots.length * 2)
  slots.set(index.slots)
  index.slots = slots
  return slots
}
