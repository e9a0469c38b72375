import { english } from './english.ts'
import { french } from './french.ts'
import { japanese } from './japanese.ts'
import { type Pattern, phrases } from './patterns.ts'
import type { Vocabulary } from './vocabulary.ts'

/** One part of the vocabulary in every language at once, since people mix them: "go pour B", "okです". */
export function words(part: (language: Vocabulary) => string | undefined): Pattern {
  // Built at its first use, which spares every start of the server.
  let pattern: Pattern | undefined
  return (tokens, starts) => {
    pattern ??= phrases([english, french, japanese].flatMap((language) => part(language)?.split(',') ?? []))
    return pattern(tokens, starts)
  }
}
