const MARKER = /\[vigie:[\w-]+\]/g

/** A paste is recorded exactly like typing. The marker proves its arrival, and keeps a leading `!` or `/` text. */
export function marked(messageId: string, words: string): string {
  return `[vigie:${messageId}] ${words}`
}

export function markedIds(words: string): string[] {
  return words.match(MARKER)?.map((marker) => marker.slice('[vigie:'.length, -1)) ?? []
}
