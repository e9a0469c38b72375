export const LANGUAGES = ['en', 'fr', 'ja'] as const

export type Language = (typeof LANGUAGES)[number]

/** Whom a text is put into words for. With no time zone, times are in the server's. */
export interface Reader {
  language: Language
  timeZone?: string | undefined
}
