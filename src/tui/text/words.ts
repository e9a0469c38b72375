import { clockTime } from '../../cli/output.ts'
import { type Language, LOCALES, type Words, wordsIn } from '../../client/words.ts'
import { english } from './en.ts'
import { french } from './fr.ts'
import { japanese } from './ja.ts'

const CATALOGUES = { en: english, fr: french, ja: japanese }

/** Every word of the terminal interface. Read it when drawing: the language is only known once the server answers. */
export let t: Words<typeof english> = wordsIn('en', english, english)

let locale = LOCALES.en

export function formatTime(iso: string): string {
  return clockTime(iso, locale)
}

export function speak(language: Language): void {
  locale = LOCALES[language]
  t = wordsIn(language, CATALOGUES[language], english)
}
