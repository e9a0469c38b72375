/** Four numbers per key or value: where it starts, where it ends, the slot of what follows it, and `KEY_LENGTHS`. */
export const SLOT_SIZE = 4
export const END = 1
export const NEXT = 2
/** For an object, a bit for the quoted length of each key, modulo 32. Most absent keys are ruled out by it. */
export const KEY_LENGTHS = 3

export const QUOTE = 0x22
export const OPEN_ARRAY = 0x5b
export const OPEN_OBJECT = 0x7b
const BACKSLASH = 0x5c
const CLOSE_ARRAY = 0x5d
const CLOSE_OBJECT = 0x7d
const COLON = 0x3a
const COMMA = 0x2c
const SPACE = 0x20
const SCALAR_STARTS = new Uint8Array(256)
for (const byte of Buffer.from('-0123456789tfn')) SCALAR_STARTS[byte] = 1
/** Up to here a loop finds the end of a string sooner than a call would. */
const SHORT_STRING_BYTES = 48

export interface JsonIndex {
  bytes: Buffer
  /** The same bytes, one character each: searching a string is much cheaper than searching a buffer. */
  raw: string
  words: DataView
  slots: Int32Array
}

export function createJsonIndex(bytes: Buffer): JsonIndex {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  return { bytes, raw: bytes.toString('latin1'), words, slots: new Int32Array(128 * SLOT_SIZE) }
}

/**
 * Notes where each key and value lies between two offsets, decoding nothing, in place of what was noted before.
 * False unless there is exactly one whole object or array. Commas and colons are not checked.
 */
export function indexJson(index: JsonIndex, from: number, to: number): boolean {
  const { bytes, raw, words } = index
  let { slots } = index
  let free = 0
  // While a container is open, its NEXT holds the container around it.
  let open = -1
  let keyLengths = 0
  let at = from
  while (at < to) {
    const byte = bytes[at] ?? 0
    if (free === slots.length) slots = grow(index)
    if (byte === QUOTE) {
      const end = endOfShortString(bytes, words, at, to) || endOfString(bytes, raw, at)
      if (end === 0 || end >= to || open < 0) return false
      slots[free] = at
      slots[free + END] = end
      slots[free + NEXT] = free + SLOT_SIZE
      free += SLOT_SIZE
      const after = bytes[end]
      // Whatever is not plainly a value may be a key.
      if (after !== COMMA) keyLengths |= 1 << (end - at)
      at = after === COLON || after === COMMA ? end + 1 : end
    } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
      if (open < 0 && free > 0) return false
      slots[free] = at
      slots[free + NEXT] = open
      // Until it closes, it holds those of the container around it.
      slots[free + KEY_LENGTHS] = keyLengths
      keyLengths = 0
      open = free
      free += SLOT_SIZE
      at += 1
    } else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) {
      if (open < 0 || bytes[slots[open] ?? 0] !== (byte === CLOSE_OBJECT ? OPEN_OBJECT : OPEN_ARRAY)) return false
      const outer = slots[open + NEXT] ?? -1
      const outerKeyLengths = slots[open + KEY_LENGTHS] ?? 0
      at += 1
      slots[open + END] = at
      slots[open + NEXT] = free
      slots[open + KEY_LENGTHS] = keyLengths
      keyLengths = outerKeyLengths
      open = outer
    } else if (byte === COMMA || byte === COLON || byte <= SPACE) {
      at += 1
    } else {
      const end = endOfScalar(bytes, at, to)
      if (end === 0 || open < 0) return false
      slots[free] = at
      slots[free + END] = end
      slots[free + NEXT] = free + SLOT_SIZE
      free += SLOT_SIZE
      at = bytes[end] === COMMA ? end + 1 : end
    }
  }
  return open < 0 && free > 0
}

/** Looks at four bytes at once. Zero unless the first quote comes soon, and with no backslash before it. */
function endOfShortString(bytes: Buffer, words: DataView, start: number, to: number): number {
  const last = Math.min(start + SHORT_STRING_BYTES, to - 4)
  for (let at = start + 1; at <= last; at += 4) {
    // Quotes become zeros, and the first zero is the first byte whose top bit the subtraction turns on.
    const word = words.getInt32(at, true) ^ 0x22222222
    const quotes = (word - 0x01010101) & ~word & 0x80808080
    if (quotes === 0) continue
    const quote = at + ((31 - Math.clz32(quotes & (~quotes + 1))) >> 3)
    return bytes[quote - 1] === BACKSLASH ? 0 : quote + 1
  }
  return 0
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
  if (SCALAR_STARTS[bytes[start] ?? 0] === 0) return 0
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
