import type { Context } from 'hono'
import { parseAccept } from 'hono/utils/accept'
import { LANGUAGES, type Language, type Reader } from '../rules/text/language.ts'
import type { Person } from '../store/people.ts'

let lastZone: { written: string; known: string | undefined } | undefined

function acceptedLanguage(header: string): Language {
  const wanted = parseAccept(header)
    .filter(({ q }) => q > 0)
    .map(({ type }) => type.toLowerCase().split('-')[0])
  return wanted.flatMap((code) => LANGUAGES.filter((language) => language === code))[0] ?? 'en'
}

function knownZone(timeZone: string): string | undefined {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone
  } catch {
    return undefined
  }
}

/** The person's own choice, else their client's language, else English. */
export function readerOf({ req }: Context, person: Person | null): Reader {
  const written = req.header('x-vigie-time-zone')
  // Checking a zone costs more than most requests do.
  if (written && written !== lastZone?.written) lastZone = { written, known: knownZone(written) }
  return {
    language: person?.language ?? acceptedLanguage(req.header('accept-language') ?? ''),
    timeZone: written ? lastZone?.known : undefined,
  }
}
