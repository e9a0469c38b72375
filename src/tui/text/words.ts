import { type Language, type Words, wordsIn } from '../../client/words.ts'
import { english } from './en.ts'
import { french } from './fr.ts'
import { japanese } from './ja.ts'

const CATALOGUES = { en: english, fr: french, ja: japanese }

/** Every word of the terminal interface. Read it when drawing: the language is only known once the server answers. */
export let t: Words<typeof english> = wordsIn('en', english, english)

export function speak(language: Language): void {
  if (language !== 'en') t = wordsIn(language, CATALOGUES[language], english)
}
