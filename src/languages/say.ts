import type { Language, Reader } from '../rules/text/language.ts'
import { ENGLISH, type Say, sayWith, type Wording } from '../rules/text/words.ts'

const CATALOGUES: Record<Exclude<Language, 'en'>, () => Promise<Record<string, string>>> = {
  fr: async () => (await import('./fr/index.ts')).french,
  ja: async () => (await import('./ja/index.ts')).japanese,
}

const loaded = new Map<Language, Promise<Wording['templateOf']>>()

async function load(language: keyof typeof CATALOGUES): Promise<Wording['templateOf']> {
  const [{ templatesIn }, catalogue] = await Promise.all([import('./templates.ts'), CATALOGUES[language]()])
  return templatesIn(language, catalogue)
}

/** A catalogue, and i18next with it, is loaded for its first reader. */
export async function sayTo({ language, timeZone }: Reader): Promise<Say> {
  if (language === 'en') return sayWith({ ...ENGLISH, timeZone })
  const templateOf = loaded.get(language) ?? load(language)
  loaded.set(language, templateOf)
  return sayWith({ templateOf: await templateOf, locale: language, timeZone })
}
