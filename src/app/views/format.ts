import type { Text } from '../../rules/text/text.ts'
import type { Say } from '../../rules/text/words.ts'

export function iso(time: number): string {
  return new Date(time).toISOString()
}

export function isoOrNull(time: number | null): string | null {
  return time === null ? null : iso(time)
}

export function wordsOrNull(text: Text | null, say: Say): string | null {
  return text && say(text).trim()
}
