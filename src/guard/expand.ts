import type { HereDoc, Word, WordPart } from 'unbash'

/** What a line says of its own values. What it does not say stays as it was written. */
export interface Values {
  /** Those of a subshell have its parent's as their prototype. */
  variables: Record<string, string | undefined>
  /** `$1` and onward. */
  positionals: string[]
  /** What the substitutions met so far print, where that is known. */
  printed: WeakMap<WordPart, string>
}

const maxValueLength = 16_384

/** The words that one written word becomes. */
export function expandWord(word: Word, values: Values): string[] {
  if (/^("?)\$(@|\{@\})\1$/.test(word.text)) return values.positionals
  const [part, ...others] = word.parts ?? []
  const unquoted = part && others.length === 0 ? knownValue(part, values) : undefined
  return unquoted === undefined ? [wordValue(word, values)] : unquoted.split(/\s+/).filter(Boolean)
}

export function wordValue(word: Word, values: Values): string {
  return word.parts ? joinParts(word.parts, values) : word.value
}

export function hereDocValue({ body }: HereDoc, values: Values): string {
  return body.parts ? joinParts(body.parts, values) : body.text
}

function joinParts(parts: readonly WordPart[], values: Values): string {
  return parts.map((part) => partValue(part, values)).join('')
}

function partValue(part: WordPart, values: Values): string {
  if (part.type === 'DoubleQuoted' || part.type === 'LocaleString') return joinParts(part.parts, values)
  return 'value' in part ? part.value : (knownValue(part, values) ?? part.text)
}

function knownValue(part: WordPart, values: Values): string | undefined {
  const value = lookUp(part, values)
  // A value that is doubled again and again would fill the memory.
  return value !== undefined && value.length <= maxValueLength ? value : undefined
}

function lookUp(part: WordPart, values: Values): string | undefined {
  if (part.type === 'CommandExpansion') return values.printed.get(part)?.trimEnd()
  if (part.type === 'SimpleExpansion') return variable(part.text.slice(1), values)
  if (part.type !== 'ParameterExpansion' || part.prefix || part.index) return undefined
  const { operation } = part
  const value = variable(part.parameter, values)
  if (!operation) return value
  const hasDefault = operation.type === 'Default' && /[-=]/.test(operation.operator)
  return hasDefault ? value || wordValue(operation.operand, values) : undefined
}

function variable(name: string, { variables, positionals }: Values): string | undefined {
  if (name === '*' || name === '@') return positionals.join(' ')
  return /^\d+$/.test(name) ? positionals[Number(name) - 1] : variables[name]
}
