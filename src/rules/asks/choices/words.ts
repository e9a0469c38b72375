import { english } from './english.ts'
import { french } from './french.ts'
import { japanese } from './japanese.ts'
import { type Pattern, phrases } from './patterns.ts'
import type { Vocabulary } from './vocabulary.ts'

/** One part of the vocabulary in every language at once, since people mix them: "go pour B", "okです". */
export function words(part: (language: Vocabulary) => string | undefined): Pattern {
  return phrases([english, french, japanese].flatMap((language) => part(language)?.split(',') ?? []))
}
