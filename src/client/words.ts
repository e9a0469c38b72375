import { createInstance } from 'i18next'

/** Templates, in groups. `KEY_one` and `KEY_zero` are forms of `KEY`, chosen by `{{count}}` or by a list's length. */
export interface Catalogue {
  readonly [key: string]: string | Catalogue
}

type Value = string | number | (string | number)[]
type Form = `${string}_${'one' | 'zero'}`
type NamesIn<Template> = Template extends `${string}{{${infer Name}}}${infer Rest}` ? Name | NamesIn<Rest> : never
type AreSeveral<Names, All = Names> = Names extends unknown ? ([All] extends [Names] ? false : true) : never
type Filled<Names extends string> = [Names] extends [never]
  ? string
  : (given: true extends AreSeveral<Names> ? Record<Names, Value> : Value) => string

/** A text with one placeholder is a function of its value, and one with several a function of an object. */
export type Words<English> = {
  [Key in Exclude<keyof English, Form>]: English[Key] extends string
    ? Filled<NamesIn<English[Key]>>
    : Words<English[Key]>
}

export const LOCALES = { en: 'en-GB', fr: 'fr-FR', ja: 'ja-JP' }

export type Language = keyof typeof LOCALES

const PLACEHOLDER = /\{\{(\w+)\}\}/g
const FORM = /_(one|zero)$/
/** These name a thing, so their digits are not grouped. */
const NOT_A_QUANTITY = new Set(['number', 'id', 'line'])

/** Of a tag or a locale, such as `fr-CA` or `ja_JP.UTF-8`. */
export function languageOf(tag: string | undefined): Language {
  const code = tag?.split(/[-_.]/)[0]
  return code === 'fr' || code === 'ja' ? code : 'en'
}

/**
 * i18next chooses each template: its plural form, and English when the catalogue lacks it. It does not fill it in,
 * since it would take a `{{name}}` in a task's title for one of the template's own.
 */
export function wordsIn<English extends Catalogue>(
  language: Language,
  catalogue: Catalogue,
  english?: English,
): Words<English> {
  const i18n = createInstance()
  const resources = { en: { translation: english ?? {} }, [language]: { translation: catalogue } }
  void i18n.init({ lng: language, fallbackLng: 'en', resources, initAsync: false })
  const numbers = new Intl.NumberFormat(LOCALES[language])
  const lists = new Intl.ListFormat(LOCALES[language], { style: 'narrow' })

  function valueInWords(name: string, value: Value): string {
    if (Array.isArray(value)) return lists.format(value.map(String))
    return typeof value === 'number' && !NOT_A_QUANTITY.has(name) ? numbers.format(value) : String(value)
  }

  function fill(path: string, values: Record<string, Value>): string {
    const count = values.count ?? Object.values(values).find(Array.isArray)?.length
    const template = i18n.t(path, { skipInterpolation: true, ...(typeof count === 'number' && { count }) })
    return template.replace(PLACEHOLDER, (_, name: string) => valueInWords(name, values[name] ?? ''))
  }

  function entryAt(path: string, entry: string | Catalogue): unknown {
    if (typeof entry === 'object') return groupAt(`${path}.`, entry)
    const name = [...entry.matchAll(PLACEHOLDER)][0]?.[1]
    if (!name) return fill(path, {})
    return (given: Value | Record<string, Value>): string =>
      fill(path, typeof given === 'object' && !Array.isArray(given) ? given : { [name]: given })
  }

  function groupAt(prefix: string, group: Catalogue): object {
    const entries = Object.entries(group).filter(([key]) => !FORM.test(key))
    return Object.fromEntries(entries.map(([key, entry]) => [key, entryAt(prefix + key, entry)]))
  }

  return groupAt('', english ?? catalogue) as Words<English>
}

/** For a key that comes from the server, which may know more of them than the catalogue does. */
export function lookUp(group: Record<string, string>, key: string): string | undefined {
  return Object.hasOwn(group, key) ? group[key] : undefined
}

/** Every template, by its dotted path. */
export function templatesOf(catalogue: Catalogue, prefix = ''): [path: string, template: string][] {
  return Object.entries(catalogue).flatMap(([key, entry]): [string, string][] =>
    typeof entry === 'string' ? [[prefix + key, entry]] : templatesOf(entry, `${prefix}${key}.`),
  )
}

/** The paths of the English texts that a catalogue lacks. Plural forms differ by language, so they do not count. */
export function missingFrom(catalogue: Catalogue, english: Catalogue): string[] {
  const held = new Map(templatesOf(catalogue))
  return templatesOf(english).flatMap(([path]) => (FORM.test(path) || held.has(path) ? [] : [path]))
}
