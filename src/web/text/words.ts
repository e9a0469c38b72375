import { type Catalogue, type Language, LOCALES, languageOf, wordsIn } from '../../client/words.ts'

/** Set by the build: the languages whose catalogue lacks a text, and so needs the English one too. */
declare const INCOMPLETE_LANGUAGES: Language[]

const CATALOGUES = {
  en: async () => (await import('./en/index.ts')).english,
  fr: async () => (await import('./fr/index.ts')).french,
  ja: async () => (await import('./ja/index.ts')).japanese,
} satisfies Record<Language, () => Promise<Catalogue>>

/** 1 is Monday, and 7 Sunday. */
const FIRST_WEEKDAYS: Record<Language, number> = { en: 1, fr: 1, ja: 7 }

/** The server marks the page with its reader's language. */
const language = languageOf(globalThis.document?.documentElement.lang)

const [catalogue, english] = await Promise.all([
  CATALOGUES[language](),
  language !== 'en' && INCOMPLETE_LANGUAGES.includes(language) ? CATALOGUES.en() : undefined,
])

/** Every word of the page's own. The server puts its texts into words itself. */
export const t = {
  ...wordsIn(language, catalogue, english),
  locale: LOCALES[language],
  firstWeekday: FIRST_WEEKDAYS[language],
}
