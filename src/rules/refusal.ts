import { type Text, type TextCode, type TextParams, text } from './text/text.ts'
import { inWords } from './text/words.ts'

export type RefusalKind =
  'invalid' | 'unauthorized' | 'forbidden' | 'missing' | 'conflict' | 'too_large' | 'unavailable'

/** An expected "no", with a stable code and a remedy. Any other error is a fault. */
export class Refusal extends Error {
  readonly kind: RefusalKind
  readonly text: Text
  /** Said after it, to the caller alone. */
  postscript: Text | null = null

  constructor(kind: RefusalKind, code: TextCode, params: TextParams = {}) {
    super(inWords(text(code, params)))
    this.kind = kind
    this.text = text(code, params)
  }
}
