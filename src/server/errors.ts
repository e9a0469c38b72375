import type { ContentfulStatusCode } from 'hono/utils/http-status'
import type { App } from '../app/app.ts'
import { outageOf } from '../rules/outage.ts'
import { Refusal, type RefusalKind } from '../rules/refusal.ts'
import { text } from '../rules/text/text.ts'
import { inWords, type Say } from '../rules/text/words.ts'

const STATUSES: Record<RefusalKind, ContentfulStatusCode> = {
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  missing: 404,
  conflict: 409,
  too_large: 413,
  unavailable: 503,
}

/** A refusal or an outage is passed on as it is. Anything else is a fault, and is logged. */
export function describeError(
  app: App,
  error: unknown,
  say: Say = inWords,
): { status: ContentfulStatusCode; code: string; message: string } {
  if (error instanceof Refusal) {
    const message = [error.text, error.postscript ?? []].flat().map(say).join('\n')
    return { status: STATUSES[error.kind], code: error.text.code, message }
  }
  const outage = outageOf(error, app.home)
  if (outage) return { status: STATUSES.unavailable, code: outage.text.code, message: say(outage.text) }
  app.log.error({ err: error }, 'a request failed')
  const message = say(text('fault', { error: error instanceof Error ? error.message : String(error) }))
  return { status: 500, code: 'fault', message }
}
