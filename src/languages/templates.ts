import { createInstance } from 'i18next'
import { english } from '../rules/text/en/index.ts'
import type { Language } from '../rules/text/language.ts'
import type { Text } from '../rules/text/text.ts'

/**
 * i18next chooses the template: its plural form, and English when the catalogue lacks it. It does not fill it in,
 * since it would take a `{{name}}` in a task's title for one of the template's own.
 */
export function templatesIn(language: Language, catalogue: Record<string, string>): (text: Text) => string {
  const i18n = createInstance()
  void i18n.init({
    lng: language,
    fallbackLng: 'en',
    resources: { en: { translation: english }, [language]: { translation: catalogue } },
    initAsync: false,
  })
  return ({ code, params: { count } }) =>
    i18n.t(code, { skipInterpolation: true, ...(typeof count === 'number' && { count }) })
}
