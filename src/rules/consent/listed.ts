import { type Pattern, phrases } from '../asks/choices/patterns.ts'
import { words } from '../asks/choices/words.ts'

const built = new Map<string, Pattern>()

/** Any phrase of the list. It is built at its first use. */
export function listed(list: string): Pattern {
  return (tokens, starts) => {
    const pattern = built.get(list) ?? phrases(list.split(','))
    built.set(list, pattern)
    return pattern(tokens, starts)
  }
}

export const ASSENT = words((language) => `${language.assent}, ${language.yes}`)
export const YES = words((language) => language.yes)
export const NO = words((language) => language.no)
export const POLITE = words((language) => `${language.courtesy}, ${language.openers}`)
