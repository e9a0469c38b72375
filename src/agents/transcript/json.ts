import {
  createJsonIndex,
  END,
  indexJson,
  type JsonIndex,
  KEY_LENGTHS,
  NEXT,
  OPEN_ARRAY,
  OPEN_OBJECT,
  QUOTE,
  SLOT_SIZE,
} from './json-index.ts'
import { digitsAt, timeAt } from './json-time.ts'

const LETTER_N = 0x6e
const LETTER_T = 0x74
const MAX_SMALL_DIGITS = 9

/**
 * A JSON value that is decoded only where it is asked for: most of a transcript is tool output that no fact needs.
 * Asking for what is absent or of another type gives an empty answer, never an error.
 * It is valid until its index moves on to the next line.
 */
export class Json {
  private readonly index: JsonIndex
  private readonly slot: number
  private readonly start: number
  private readonly firstByte: number
  private readonly keyLengths: number

  constructor(index: JsonIndex, slot: number) {
    this.index = index
    this.slot = slot
    this.start = slot < 0 ? 0 : (index.slots[slot] ?? 0)
    this.firstByte = slot < 0 ? LETTER_N : (index.bytes[this.start] ?? LETTER_N)
    this.keyLengths = this.firstByte === OPEN_OBJECT ? (index.slots[slot + KEY_LENGTHS] ?? 0) : 0
  }

  /** The key is plain ASCII. Use `entries` for any other. */
  get(key: string): Json {
    return (this.keyLengths >> (key.length + 2)) & 1 ? this.find(key) : ABSENT
  }

  /** Neither absent nor null. */
  exists(): boolean {
    return this.firstByte !== LETTER_N
  }

  isTrue(): boolean {
    return this.firstByte === LETTER_T
  }

  /** Whether it is this plain ASCII string. */
  is(word: string): boolean {
    return this.firstByte === QUOTE && spells(this.index, this.slot, word)
  }

  /** A plain ASCII string, to compare and forget: keeping it would keep the lines around it in memory. */
  tag(): string {
    return this.firstByte === QUOTE ? this.index.raw.slice(this.start + 1, this.end() - 1) : ''
  }

  string(): string {
    if (this.firstByte !== QUOTE) return ''
    const { bytes } = this.index
    if (!this.tag().includes('\\')) return bytes.toString('utf8', this.start + 1, this.end() - 1)
    try {
      return JSON.parse(bytes.toString('utf8', this.start, this.end()))
    } catch {
      return ''
    }
  }

  number(): number | null {
    if (!this.exists()) return null
    const { bytes, raw } = this.index
    const end = this.end()
    const whole = end - this.start <= MAX_SMALL_DIGITS ? digitsAt(bytes, this.start, end - this.start) : -1
    const value = whole >= 0 ? whole : Number(raw.slice(this.start, end))
    return Number.isFinite(value) ? value : null
  }

  /** An ISO date, as epoch milliseconds. */
  time(): number | null {
    return this.firstByte === QUOTE ? timeAt(this.index, this.start + 1, this.end() - 1) : null
  }

  items(): Json[] {
    return this.firstByte === OPEN_ARRAY ? this.children() : []
  }

  entries(): [string, Json][] {
    const children = this.firstByte === OPEN_OBJECT ? this.children() : []
    return children.flatMap((key, at) => (at % 2 === 0 ? [[key.string(), children[at + 1] ?? ABSENT]] : []))
  }

  /** Whether these plain ASCII words occur anywhere in it: a cheap test before decoding. */
  mentions(words: string): boolean {
    return this.exists() && this.index.raw.slice(this.start, this.end()).includes(words)
  }

  private find(key: string): Json {
    const { slots } = this.index
    const quotedLength = key.length + 2
    const last = (slots[this.slot + NEXT] ?? 0) - SLOT_SIZE
    for (let slot = this.slot + SLOT_SIZE; slot < last; slot = slots[slot + SLOT_SIZE + NEXT] ?? last) {
      const hasSameLength = (slots[slot + END] ?? 0) - (slots[slot] ?? 0) === quotedLength
      if (hasSameLength && spells(this.index, slot, key)) return new Json(this.index, slot + SLOT_SIZE)
    }
    return ABSENT
  }

  private end(): number {
    return this.index.slots[this.slot + END] ?? 0
  }

  private children(): Json[] {
    const { slots } = this.index
    const after = slots[this.slot + NEXT] ?? 0
    const children: Json[] = []
    for (let slot = this.slot + SLOT_SIZE; slot < after; slot = slots[slot + NEXT] ?? after) {
      children.push(new Json(this.index, slot))
    }
    return children
  }
}

const ABSENT = new Json(createJsonIndex(Buffer.alloc(0)), -1)

function spells({ bytes, slots }: JsonIndex, slot: number, word: string): boolean {
  const start = (slots[slot] ?? 0) + 1
  if (slots[slot + END] !== start + word.length + 1) return false
  for (let at = 0; at < word.length; at += 1) {
    if (bytes[start + at] !== word.charCodeAt(at)) return false
  }
  return true
}

/** An object or an array. Anything else, or anything broken, reads as absent. */
export function parseJson(text: string): Json {
  const index = createJsonIndex(Buffer.from(text))
  return indexJson(index, 0, index.bytes.length) ? new Json(index, 0) : ABSENT
}

/** The texts of a message's content, which is one string or a list of blocks. */
export function textsOf(content: Json): string[] {
  const whole = content.string()
  const texts = whole ? [whole] : []
  for (const block of content.items()) {
    const text = block.get('text').string()
    if (text) texts.push(text)
  }
  return texts
}
