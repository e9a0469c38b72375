import { Refusal } from '../rules/refusal.ts'
import { type Text, text } from '../rules/text/text.ts'
import type { App } from './app.ts'

/** Why some work failed, in words for a person. Anything but a refusal is a fault, and is logged too. */
export function reasonOf(app: App, what: string, error: unknown): Text {
  if (error instanceof Refusal) return error.text
  app.log.error({ err: error }, `${what} failed`)
  return text('fault', { error: String(error) })
}
