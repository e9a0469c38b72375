import { english } from './en/index.ts'
import type { Text, TextParams } from './text.ts'

const templates: Partial<Record<string, string>> = english

/** A template named `CODE_one` is used when `count` is 1. */
export function inWords({ code, params }: Text): string {
  const template = (params.count === 1 ? templates[`${code}_one`] : undefined) ?? templates[code] ?? code
  return template.replace(/\{\{(\w+)\}\}/g, (_, name: string) => paramInWords(name, params[name] ?? ''))
}

function paramInWords(name: string, value: TextParams[string]): string {
  if (Array.isArray(value)) return value.map((item) => `- ${inWords(item)}`).join('\n')
  if (typeof value === 'object') return inWords(value)
  if (typeof value === 'string') return value
  if (!name.endsWith('At')) return value.toLocaleString('en')
  return new Date(value).toLocaleString('en-GB', { weekday: 'short', hour: '2-digit', minute: '2-digit' })
}
