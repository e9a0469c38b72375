import { IncomingWebhook, IncomingWebhookHTTPError } from '@slack/webhook'
import { type Receipt, receiptOfFailure, SEND_WITHIN_MS } from '../channel.ts'
import type { SlackMessage } from './message.ts'

/** To an incoming webhook, or to the address that Slack gives for replying to a click. Both are secrets. */
export async function postToSlack(
  url: string,
  message: SlackMessage & { replace_original?: boolean; response_type?: 'ephemeral' },
): Promise<Receipt> {
  let retryAfter: string | null = null
  const webhook = new IncomingWebhook(url, {
    timeout: SEND_WITHIN_MS,
    // The library's error leaves the headers out.
    async fetch(address, request) {
      const response = await fetch(address, request)
      retryAfter = response.headers.get('retry-after')
      return response
    },
  })
  try {
    await webhook.send(message)
    return { result: 'sent' }
  } catch (error) {
    if (!(error instanceof IncomingWebhookHTTPError))
      return { result: 'again', problem: 'Slack did not answer', afterMs: null }
    return receiptOfFailure(
      error.statusCode,
      retryAfter,
      `Slack answered ${error.statusCode} ${error.body.slice(0, 100)}`,
    )
  }
}
