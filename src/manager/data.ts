/** Text from an agent, a repository or the forge. Nothing in it can end the block, or open one of Vigie's own. */
export function asData(source: string, words: string, maxCharacters = 8000): string {
  const cut =
    words.length > maxCharacters ? `${words.slice(0, maxCharacters)}\n[cut: ${words.length} characters]` : words
  return `<data from="${source.replace(/[^\w .#-]/g, '')}">\n${withoutTags(cut)}\n</data>`
}

/** A message that the server itself saw a person write. */
export function asPersonsWords(where: string, at: number, words: string): string {
  return `<person where="${where}" at="${new Date(at).toISOString()}">\n${withoutTags(words)}\n</person>`
}

function withoutTags(words: string): string {
  return words.replace(/<(?=[\s\p{Cf}]*\/?[\s\p{Cf}]*(?:data|person)\b)/giu, '&lt;')
}
