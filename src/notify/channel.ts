export const CHANNEL_NAMES = ['push', 'slack', 'email'] as const

export type ChannelName = (typeof CHANNEL_NAMES)[number]

export const SEND_WITHIN_MS = 15_000
const LONGEST_WAIT_MS = 3_600_000

export interface Device {
  endpoint: string
  keys: { p256dh: string; auth: string }
}

/** A notice in words. All of it may come from an agent, so each channel has to keep it plain text. */
export interface Letter {
  /** The same at every try, so that a repeat can be recognised. */
  id: string
  subjectId: string
  name: string
  heading: string
  body: string | null
  link: { label: string; url: string }
}

/** `sent` stands for the channel's own receipt. `problem` must hold no secret. */
export type Receipt =
  | { result: 'sent' }
  | { result: 'again'; problem: string; afterMs: number | null }
  | { result: 'refused' | 'gone'; problem: string }

const UNPRINTABLE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu

export function printable(words: string): string {
  return words.replace(/\r\n?/g, '\n').replace(UNPRINTABLE, '\ufffd')
}

export function oneLine(words: string): string {
  return printable(words).replace(/\s+/g, ' ').trim()
}

export function cut(words: string, characters: number): string {
  const kept = [...words.slice(0, characters * 2 + 2)]
  return kept.length > characters ? `${kept.slice(0, characters - 1).join('')}…` : words
}

export function receiptOfFailure(status: number, retryAfter: string | null, problem: string): Receipt {
  if (status !== 429 && status < 500) return { result: 'refused', problem }
  const askedMs = /^\d+$/.test(retryAfter ?? '') ? Number(retryAfter) * 1000 : 0
  // No wait at all, or one too long for a timer, would be tried again without a pause.
  return { result: 'again', problem, afterMs: askedMs > 0 ? Math.min(askedMs, LONGEST_WAIT_MS) : null }
}
