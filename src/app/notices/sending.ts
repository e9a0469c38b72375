import { sayTo } from '../../languages/say.ts'
import type { Receipt } from '../../notify/channel.ts'
import { pushKeys } from '../../notify/push-keys.ts'
import { SERVER } from '../../rules/actor.ts'
import { isOpen } from '../../rules/asks/ask.ts'
import { record } from '../../rules/change.ts'
import { text } from '../../rules/text/text.ts'
import { type AskWithTask, findAsk } from '../../store/ask-queries.ts'
import { type Dispatch, devicesOf, removeDevices, saveDispatch, waitingDispatches } from '../../store/dispatches.ts'
import type { EffectOutcome } from '../../store/job-queue.ts'
import type { StoredNotice } from '../../store/notices.ts'
import { listPeople } from '../../store/people.ts'
import type { App } from '../app.ts'
import { decide } from '../decide.ts'
import { applyToTask, taskIn } from '../transaction.ts'
import { viewAsk } from '../views/asks.ts'
import { letterOf, sayInSlack, slackFormOf } from './letter.ts'
import { updatedPush } from './pushes.ts'

const AT_ONCE = 50
const FIRST_RETRY_MS = 1000
const SLOWEST_RETRY_MS = 10 * 60_000
const GIVE_UP_AFTER_MS = 86_400_000
const NOT_SET_UP: Receipt = { result: 'refused', problem: 'the channel is no longer set up' }

function pushContact({ settings: { publicUrl, email } }: App): string {
  if (email) return `mailto:${email.from}`
  return publicUrl?.startsWith('https:') ? publicUrl : 'mailto:vigie@example.com'
}

/** Each channel's library is loaded at its first use. */
async function send(
  app: App,
  { channel, to, person }: Dispatch,
  notice: StoredNotice,
  ask: AskWithTask | null,
): Promise<Receipt> {
  const { slack, email } = app.settings
  const chosen = (await listPeople(app.store.db)).find(({ id }) => id === person)?.language
  if (channel === 'email') {
    const letter = letterOf(app, notice, await sayTo({ language: chosen ?? 'en' }))
    return email && to ? (await import('../../notify/email.ts')).sendEmail(email, to, letter) : NOT_SET_UP
  }
  if (channel === 'slack') {
    if (!slack) return NOT_SET_UP
    const { slackMessage } = await import('../../notify/slack/message.ts')
    const { postToSlack } = await import('../../notify/slack/webhook.ts')
    const say = await sayInSlack(app)
    const form = ask && slackFormOf(app, viewAsk(app, ask, say), say)
    return postToSlack(slack.webhookUrl, slackMessage(letterOf(app, notice, say), form))
  }
  const device = (await devicesOf(app.store.db, person ?? '')).find(({ endpoint }) => endpoint === to)
  if (!device) return NOT_SET_UP
  const { sendPush } = await import('../../notify/push.ts')
  const say = await sayTo({ ...device.reader, language: chosen ?? device.reader.language })
  return sendPush({ ...pushKeys(app.store.secret), contact: pushContact(app) }, device, letterOf(app, notice, say))
}

function settle(
  app: App,
  dispatch: Dispatch,
  status: Dispatch['status'],
  ask: AskWithTask | null,
  problem: string | null = null,
): Promise<void> {
  return decide(app, async (transaction) => {
    await saveDispatch(transaction.writing, {
      ...dispatch,
      status,
      problem,
      statusAt: app.clock.now(),
      tries: dispatch.tries + 1,
    })
    if (!dispatch.notice.isReminder || !ask?.task || (status !== 'sent' && status !== 'superseded')) return
    const entry = text(`journal_reminder_${status}`, {
      title: ask.ask.title,
      channel: text(`channel_${dispatch.channel}`),
    })
    await applyToTask(transaction, await taskIn(transaction, ask.task.id), SERVER, (change) => record(change, entry))
  })
}

/** Returns how long to wait, if it has to be tried again. */
async function attempt(app: App, waiting: Dispatch): Promise<number | null> {
  const { channel } = waiting
  const notice = channel === 'push' ? await updatedPush(app, waiting.notice) : waiting.notice
  const dispatch = { ...waiting, notice }
  const ask = notice.askId === null ? null : await findAsk(app.store.db, notice.askId)
  if (ask && !isOpen(ask.ask)) return settle(app, dispatch, 'superseded', ask).then(() => null)
  // The buttons answer the ask as it is now, so that is what must be shown.
  const current = ask && { heading: notice.isReminder ? notice.heading : ask.ask.title, body: ask.ask.text }
  const receipt = await send(app, dispatch, { ...notice, ...current }, ask).catch(
    (error: unknown): Receipt => ({ result: 'refused', problem: String(error) }),
  )
  if (receipt.result === 'sent') return settle(app, dispatch, 'sent', ask).then(() => null)
  app.log.warn({ channel, problem: receipt.problem }, 'a notice could not be sent')
  const isRetried = receipt.result === 'again' && app.clock.now() - notice.at < GIVE_UP_AFTER_MS
  const pauseMs = isRetried
    ? (receipt.afterMs ?? Math.min(FIRST_RETRY_MS * 2 ** dispatch.tries, SLOWEST_RETRY_MS))
    : null
  const retryAt = pauseMs === null ? null : app.clock.now() + pauseMs
  await settle(app, { ...dispatch, retryAt }, isRetried ? 'waiting' : 'failed', ask, receipt.problem)
  if (receipt.result === 'gone')
    await app.store.write(({ db }) => removeDevices(db, dispatch.person ?? '', dispatch.to ?? ''))
  return pauseMs
}

/** In order for each address. One that has to wait holds up only its own. */
export async function sendDispatches(app: App, channel: string): Promise<EffectOutcome> {
  const pauses = new Map<string | null, number>()
  for (let after: number | undefined = 0; after !== undefined; ) {
    const waiting: Dispatch[] = await waitingDispatches(app.store.db, channel, AT_ONCE, after)
    for (const dispatch of waiting) {
      if (app.closing.aborted) return { againInMs: 0 }
      if (pauses.has(dispatch.to)) continue
      const leftMs = (dispatch.retryAt ?? 0) - app.clock.now()
      const pauseMs = leftMs > 0 ? leftMs : await attempt(app, dispatch)
      if (pauseMs !== null) pauses.set(dispatch.to, pauseMs)
    }
    after = waiting[AT_ONCE - 1]?.number
  }
  return pauses.size > 0 ? { againInMs: Math.min(...pauses.values()) } : undefined
}
