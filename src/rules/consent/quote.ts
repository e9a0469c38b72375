interface Said {
  text: string
  at: number
}

function evenlySpaced(words: string): string {
  return words.normalize('NFC').replace(/\s+/g, ' ').trim()
}

/**
 * The latest message that holds these very words, spacing aside. It is returned whole, since a part can say the
 * opposite of the whole.
 */
export function findQuote<Message extends Said>(messages: readonly Message[], quote: string): Message | null {
  const quoted = evenlySpaced(quote)
  if (quoted === '') return null
  const holding = messages.filter(({ text }) => evenlySpaced(text).includes(quoted))
  return holding.toSorted((one, other) => one.at - other.at).at(-1) ?? null
}
