import { distance } from 'fastest-levenshtein'
import * as z from 'zod'
import { type Text, text } from '../rules/text/text.ts'
import { repoSchema, workspaceSchema } from './schemas.ts'

/** Stands for a key that the person chooses, such as an agent's name. */
const ANY_NAME = 'NAME'

interface KnownKey {
  parent: string[]
  name: string
}

/** What to do about a key that the schema does not have under `parent`. */
export function adviceOnKey(schema: z.ZodType, parent: string[], name: string): Text {
  const known = keysOf(schema)
  const siblings = known.filter((key) => isSameLevel(key.parent, parent))
  // `agent` at the top is more likely `agents` than `manager.agent`.
  const meant = spelledAlike(name, siblings) ?? spelledAlike(`${name}s`, siblings) ?? spelledAlike(name, known)
  if (meant) return suggest(meant, siblings)

  const [otherSchema, code] =
    schema === repoSchema
      ? ([workspaceSchema, 'settings_key_of_workspace'] as const)
      : ([repoSchema, 'settings_key_of_repo'] as const)
  if (spelledAlike(name, keysOf(otherSchema))) return text(code)

  const guess = nearest(name, siblings) ?? nearest(name, known)
  if (guess) return suggest(guess, siblings)
  return text('settings_unknown_key', { known: siblings.map((key) => key.name).join(', ') })
}

function suggest(key: KnownKey, siblings: KnownKey[]): Text {
  if (siblings.includes(key)) return text('settings_misspelt_key', { suggestion: key.name })
  if (key.parent.length === 0) return text('settings_key_goes_on_top', { suggestion: key.name })
  return text('settings_key_goes_under', { suggestion: key.name, parent: key.parent.join('.') })
}

function keysOf(schema: z.core.$ZodType, parent: string[] = []): KnownKey[] {
  if (schema instanceof z.ZodPrefault || schema instanceof z.ZodOptional) return keysOf(schema.unwrap(), parent)
  if (schema instanceof z.ZodRecord) return keysOf(schema.valueType, [...parent, ANY_NAME])
  if (!(schema instanceof z.ZodObject)) return []
  return Object.entries(schema.shape).flatMap(([name, child]) => [
    { parent, name },
    ...keysOf(child, [...parent, name]),
  ])
}

function isSameLevel(pattern: string[], path: string[]): boolean {
  return pattern.length === path.length && pattern.every((name, index) => name === ANY_NAME || name === path[index])
}

/** The same letters, whatever the case and separators, with or without the path: `timings.idle_after`. */
function spelledAlike(name: string, keys: KnownKey[]): KnownKey | undefined {
  return keys.find((key) => [key.name, key.parent.join('') + key.name].map(letters).includes(letters(name)))
}

function nearest(name: string, keys: KnownKey[]): KnownKey | undefined {
  const written = letters(name)
  return keys
    .map((key) => ({ key, known: letters(key.name), edits: distance(written, letters(key.name)) }))
    .filter(({ known, edits }) => edits <= Math.max(2, known.length / 3) || overlaps(written, known))
    .sort((one, other) => one.edits - other.edits)[0]?.key
}

function overlaps(written: string, known: string): boolean {
  return written.length >= 3 && (known.includes(written) || written.startsWith(known))
}

function letters(name: string): string {
  return name.toLowerCase().replace(/[\s._-]/g, '')
}
