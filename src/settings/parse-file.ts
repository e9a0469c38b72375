import type * as z from 'zod'
import { Refusal } from '../rules/refusal.ts'
import { headline, type TextCode, type TextParams } from '../rules/text/text.ts'
import { adviceOnKey } from './unknown-key.ts'
import { readYaml, type YamlFile } from './yaml-file.ts'

export function parseFile<T>(schema: z.ZodType<T>, source: string | Uint8Array, fileName: string): T {
  const file = readYaml(source, fileName)
  // Compiling a schema costs more than one parse saves, and the server’s start waits for this one.
  const result = schema.safeParse(file.values, { jitless: true })
  if (result.success) return result.data
  // An unknown key comes first: a misspelt `command` is also a missing one.
  const issue = result.error.issues.find(({ code }) => code === 'unrecognized_keys') ?? result.error.issues[0]
  throw issue ? refusalFor(issue, schema, file) : result.error
}

function refusalFor(issue: z.core.$ZodIssue, schema: z.ZodType, file: YamlFile): Refusal {
  const path = issue.path.map(String)
  const at = (keys: string[]): TextParams => ({ place: file.placeOf(keys), key: headline(keys.join('.')) })
  if (issue.code === 'unrecognized_keys') {
    const [name = ''] = issue.keys
    const { code, params } = adviceOnKey(schema, path, name)
    return new Refusal('invalid', code, { ...at([...path, name]), ...params })
  }
  if (path.length === 0) return new Refusal('invalid', 'settings_not_keys', at(path))
  const params = issue.code === 'custom' ? issue.params : {}
  return new Refusal('invalid', issue.message as TextCode, { ...at(path), ...params })
}
