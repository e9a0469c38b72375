import type { english } from './en/index.ts'

export type TextCode = keyof typeof english

/** A number whose name ends in `At` is a time. A list is put into words one item a line. */
export type TextParams = Record<string, string | number | Text | Text[]>

/** Text that the server makes. It is stored like this, and put into words only at the edge. */
export interface Text {
  code: TextCode
  params: TextParams
}

export function text(code: TextCode, params: TextParams = {}): Text {
  return { code, params }
}

/** A person's or an agent's own words, which are never translated. */
export function verbatim(words: string): Text {
  return text('verbatim', { words })
}

/** The first line of some words, cut to fit on a card. */
export function headline(words: string, maxLength = 120): string {
  const line = words.trim().split('\n', 1)[0] ?? ''
  if (line.length <= maxLength) return line.trim()
  const characters = [...line.slice(0, maxLength * 2 + 2).trim()]
  return characters.length > maxLength ? `${characters.slice(0, maxLength - 1).join('')}…` : characters.join('')
}
