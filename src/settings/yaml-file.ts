import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit, type YAMLError } from 'yaml'
import { Refusal } from '../rules/refusal.ts'
import { headline, type Text, type TextCode, type TextParams, text } from '../rules/text/text.ts'
import { decode } from './decode.ts'

export interface YamlFile {
  /** Every scalar is the text as written, so `1.10` stays "1.10". Keys with no value are left out. */
  values: unknown
  placeOf(path: string[]): Text
}

type Refuse = (offset: number, code: TextCode, params?: TextParams) => Refusal

/** Comes with text copied from a web page or typed with a Japanese keyboard, and is no space to YAML. */
const ODD_SPACE = /(?:^|:)[\u00A0\u202F\u3000]/

export function readYaml(source: string | Uint8Array, fileName: string): YamlFile {
  const content = decode(source)
  const lineCounter = new LineCounter()
  const document = parseDocument(content, { lineCounter, merge: true, prettyErrors: false, logLevel: 'error' })
  const placeAt = (offset: number): Text =>
    text('settings_place', { file: fileName, line: String(lineCounter.linePos(offset).line) })
  const refuse: Refuse = (offset, code, params) => new Refusal('invalid', code, { place: placeAt(offset), ...params })

  if (content.includes('\0')) throw refuse(content.indexOf('\0'), 'settings_encoding')
  const [error] = document.errors
  if (error) throw syntaxRefusal(error, content, refuse)
  keepAsWritten(document, refuse)
  return { values: valuesOf(document, refuse), placeOf: (path) => placeAt(offsetOf(document.contents, path)) }
}

function syntaxRefusal({ code, message, pos: [offset] }: YAMLError, content: string, refuse: Refuse): Refusal {
  if (code === 'TAB_AS_INDENT') return refuse(offset, 'settings_tab')
  if (code === 'MULTIPLE_DOCS') return refuse(offset, 'settings_several_documents')
  if (code === 'DUPLICATE_KEY') {
    const start = offset + content.slice(offset).search(/\S/)
    return refuse(start, 'settings_duplicate_key', { key: headline(content.slice(start).split(':', 1).join('')) })
  }
  if (ODD_SPACE.test(content.slice(offset).split('\n', 1).join(''))) return refuse(offset, 'settings_odd_space')
  return refuse(offset, 'settings_syntax', { reason: headline(message) })
}

/** Undoes YAML's guesses at types, and refuses what it would silently read as something else. */
function keepAsWritten(document: Document, refuse: Refuse): void {
  visit(document, {
    Alias(_, node) {
      if (!node.resolve(document)) throw refuse(node.range?.[0] ?? 0, 'settings_needs_quotes', { sign: '*' })
    },
    Scalar(position, node) {
      const offset = node.range?.[0] ?? 0
      const written = node.source ?? ''
      // `! grep -q TODO` would lose its "!", and mean the opposite.
      if (node.tag?.startsWith('!')) throw refuse(offset, 'settings_needs_quotes', { sign: '!' })
      if (written.includes('\uFFFD')) throw refuse(offset, 'settings_encoding')
      if (node.type === 'PLAIN' && ODD_SPACE.test(written)) {
        throw refuse(offset, 'settings_odd_space')
      }
      if (node.type === 'PLAIN' && /^[“‘«„]/.test(written)) throw refuse(offset, 'settings_curly_quotes')
      const isAbsent = node.value === null && (position === 'value' || position === null)
      if (!isAbsent && typeof node.value !== 'symbol') node.value = written
    },
  })
}

function valuesOf(document: Document, refuse: Refuse): unknown {
  try {
    // Going through JSON drops the empty keys, and rejects an alias that holds itself.
    return JSON.parse(JSON.stringify(document.toJS() ?? {}, (_, value: unknown) => value ?? undefined))
  } catch (error) {
    throw refuse(0, 'settings_syntax', { reason: headline((error as Error).message) })
  }
}

/** Where the deepest key of a path that the file holds is written. */
function offsetOf(node: unknown, [name, ...deeper]: string[], fallback?: number): number {
  const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === name) : undefined
  if (isScalar(pair?.key)) return offsetOf(pair.value, deeper, pair.key.range?.[0])
  return fallback ?? (isNode(node) ? node.range?.[0] : undefined) ?? 0
}
