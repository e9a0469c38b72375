import { type Logger, LogLevel, SocketModeClient } from '@slack/socket-mode'
import * as z from 'zod'

const CLICKS_REMEMBERED = 1000

const clickSchema = z.object({
  type: z.literal('block_actions'),
  user: z.object({ id: z.string() }),
  response_url: z.url(),
  actions: z.tuple([z.object({ action_id: z.string(), action_ts: z.string(), value: z.string().nullish() })]),
})

export interface SlackClick {
  user: string
  askId: string
  version: number
  /** A button's rank, or what was typed. */
  answer: number | string
  replyUrl: string
}

interface Listener {
  /** Resolves once the answer is stored: only then is Slack told that it arrived. Returns how to reply. */
  onClick(click: SlackClick): Promise<() => Promise<unknown>>
  warn(problem: unknown): void
}

function loggerFor({ warn }: Listener): Logger {
  const ignore = (): void => undefined
  const complain = (...words: unknown[]): void => warn(words.join(' ').replace(/wss?:\/\/\S+/g, '…'))
  return {
    debug: ignore,
    info: ignore,
    warn: complain,
    error: complain,
    setLevel: ignore,
    setName: ignore,
    getLevel: () => LogLevel.WARN,
  }
}

/** Socket Mode needs no public address. The library reconnects by itself. */
export function listenToSlack(
  { appToken, api }: { appToken: string; api?: string | undefined },
  listener: Listener,
  closing: AbortSignal,
): void {
  const clientOptions = api ? { slackApiUrl: `${api}/` } : {}
  const client = new SocketModeClient({ appToken, clientOptions, logger: loggerFor(listener) })
  const seen = new Set<string>()

  async function take({ ack, body }: { ack(): Promise<void>; body: unknown }): Promise<void> {
    const click = clickSchema.safeParse(body).data
    if (!click) return ack()
    const [{ action_id: action, action_ts: at, value }] = click.actions
    const key = `${click.user.id} ${action} ${at}`
    if (seen.has(key)) return ack()
    const [askId = '', version, rank] = action.split(' ')
    const answer = rank === 'text' ? (value ?? '') : Number(rank)
    seen.add(key)
    if (seen.size > CLICKS_REMEMBERED) seen.delete(seen.values().next().value ?? '')
    const given = { user: click.user.id, askId, version: Number(version), answer, replyUrl: click.response_url }
    const reply = await listener.onClick(given).catch((error: unknown) => {
      seen.delete(key)
      throw error
    })
    await Promise.all([ack(), reply()])
  }

  client.on('slack_event', (envelope) => void take(envelope).catch(listener.warn))
  closing.addEventListener('abort', () => void client.disconnect().catch(() => undefined))
  client.start().catch((error: unknown) => closing.aborted || listener.warn(error))
}
