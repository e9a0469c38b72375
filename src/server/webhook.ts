import type { IncomingMessage } from 'node:http'
import { type App, inBackground } from '../app/app.ts'
import { lookAtNamedOnEveryHost } from '../app/sensors/hosted-prs.ts'
import { Refusal } from '../rules/refusal.ts'
import { readBytes } from './body.ts'

export const WEBHOOK_PATH = '/api/webhooks/github'

/** Its signature stands for a token. GitHub wants a quick reply, so the PRs are read afterwards. */
export async function takeWebhook(app: App, incoming: IncomingMessage): Promise<void> {
  const secret = app.settings.github.webhookSecret
  const header = (name: string): string | undefined => [incoming.headers[name.toLowerCase()]].flat()[0]
  const named = secret
    ? app.hosted.readWebhook(await readBytes(incoming, app.settings.limits.requestBytes), header, secret)
    : null
  if (!named) throw new Refusal('unauthorized', 'webhook_refused')
  inBackground(app, 'reading the PRs of a webhook', lookAtNamedOnEveryHost(app, named))
}
