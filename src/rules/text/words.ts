import { english } from './en/index.ts'
import type { Text, TextParams } from './text.ts'

/** Puts a text into one reader's words. */
export type Say = (text: Text) => string

export interface Wording {
  templateOf(text: Text): string
  locale: string
  timeZone?: string | undefined
}

const templates: Partial<Record<string, string>> = english

/** A template is filled in one pass, so that whatever a parameter holds stays text. */
export function sayWith({ templateOf, locale, timeZone }: Wording): Say {
  function paramInWords(name: string, value: TextParams[string]): string {
    if (Array.isArray(value)) return value.map((item) => `- ${say(item)}`).join('\n')
    if (typeof value === 'object') return say(value)
    if (typeof value === 'string') return value
    if (!name.endsWith('At')) return value.toLocaleString(locale)
    return new Date(value).toLocaleString(locale, { weekday: 'short', hour: '2-digit', minute: '2-digit', timeZone })
  }
  const say: Say = (text) =>
    templateOf(text).replace(/\{\{(\w+)\}\}/g, (_, name: string) => paramInWords(name, text.params[name] ?? ''))
  return say
}

export const ENGLISH: Wording = {
  locale: 'en-GB',
  /** A template named `CODE_one` is used when `count` is 1. */
  templateOf: ({ code, params }) =>
    (params.count === 1 ? templates[`${code}_one`] : undefined) ?? templates[code] ?? code,
}

/** Always English: for agents, the manager, git, the forge, logs, and whatever is stored. */
export const inWords: Say = sayWith(ENGLISH)
