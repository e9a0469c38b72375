import { setTimeout } from 'node:timers/promises'
import * as z from 'zod'
import { CHANNEL_NAMES } from '../../notify/channel.ts'
import { pushKeys } from '../../notify/push-keys.ts'
import { NOTICE_KINDS } from '../../rules/notices/notice.ts'
import { Refusal } from '../../rules/refusal.ts'
import { text } from '../../rules/text/text.ts'
import { WORKSPACE_ID } from '../../rules/workspace/workspace.ts'
import { devicesOf, latestDispatches, removeDevices, saveDevice } from '../../store/dispatches.ts'
import { listNotices } from '../../store/notices.ts'
import { decide } from '../decide.ts'
import { subjectName } from '../notices/letter.ts'
import { sendOn } from '../notices/routing.ts'
import { inboxOf } from '../people.ts'
import { iso, wordsOrNull } from '../views/format.ts'
import { listOf, time } from '../views/schemas.ts'
import { operation, type PersonCall, paging } from './operation.ts'

const DISPATCHES_SHOWN = 30
const TEST_WAIT_MS = 5000

const noticeView = z.object({
  number: z.number(),
  kind: z.enum(NOTICE_KINDS),
  at: time,
  subject: z.object({ kind: z.string(), id: z.string(), name: z.string() }),
  heading: z.string(),
  body: z.string().nullable(),
  askId: z.string().nullable(),
  yours: z.boolean().describe('It is about your work or the workspace’s, as your inbox is'),
})

const channelsView = z.object({
  slack: z.enum(['off', 'notices', 'answers']),
  email: z.boolean(),
  pushKey: z.string().describe('The key that a browser subscribes with'),
  devices: z.array(z.string()).describe('The endpoints of your subscribed browsers'),
  dispatches: z
    .array(
      z.object({
        channel: z.enum(CHANNEL_NAMES),
        heading: z.string(),
        status: z.enum(['waiting', 'sent', 'failed', 'superseded']),
        at: time,
        problem: z.string().nullable(),
      }),
    )
    .describe('The latest that were sent to you or to Slack, newest first'),
})

/** Browsers only give https addresses. A push service on this machine needs no certificate. */
const endpoint = z
  .url()
  .max(2000)
  .regex(/^(https:\/\/|http:\/\/(127\.0\.0\.1|localhost)(:\d+)?\/)/, 'must be an https address')

function key(bytes: number): z.ZodString {
  return z
    .string()
    .refine((value) => Buffer.from(value, 'base64url').length === bytes, `must be ${bytes} bytes in base64url`)
}

async function viewChannels({ app, person, say }: PersonCall): Promise<z.infer<typeof channelsView>> {
  const { slack, email } = app.settings
  const dispatches = await latestDispatches(app.store.db, DISPATCHES_SHOWN)
  return {
    slack: slack?.appToken ? 'answers' : slack ? 'notices' : 'off',
    email: email !== undefined,
    pushKey: pushKeys(app.store.secret).publicKey,
    devices: (await devicesOf(app.store.db, person.id)).map((device) => device.endpoint),
    dispatches: dispatches
      .filter((dispatch) => (dispatch.person ?? person.id) === person.id)
      .map(({ channel, notice, status, statusAt, problem }) => ({
        channel,
        heading: say(notice.heading),
        status,
        at: iso(statusAt),
        problem,
      })),
  }
}

export const noticeOperations = {
  'GET /api/notices': operation({
    name: 'listNotices',
    summary: 'List the notices, newest first',
    access: 'read',
    input: z.strictObject(paging),
    output: listOf(noticeView),
    async handle({ app, person, say }, page) {
      const { items, next } = await listNotices(app.store.db, page)
      const isMine = await inboxOf(app.store.db, person)
      const readable = items.filter(({ subject }) => subject.kind !== 'conversation' || subject.owner === person.id)
      const views = readable.map(({ number, kind, at, subject, heading, body, askId }) => ({
        ...{ number, kind, askId, at: iso(at), heading: say(heading), body: wordsOrNull(body, say) },
        subject: { kind: subject.kind, id: subject.id, name: subjectName(subject, say) },
        yours: isMine(subject.owner),
      }))
      return { items: views, next }
    },
  }),

  'GET /api/channels': operation({
    name: 'getChannels',
    summary: 'Which channels are set up, and what became of the latest notices on them',
    access: 'read',
    input: z.strictObject({}),
    output: channelsView,
    handle: viewChannels,
  }),

  'POST /api/channels/{channel}/test': operation({
    name: 'testChannel',
    summary: 'Send yourself a test notice',
    access: 'write',
    input: z.strictObject({ channel: z.enum(CHANNEL_NAMES) }),
    output: channelsView,
    async handle(call, { channel }) {
      const subject = { kind: 'workspace', id: WORKSPACE_ID, name: 'Vigie', owner: call.person.id }
      const notice = {
        kind: 'custom',
        at: call.app.clock.now(),
        heading: text('notice_test'),
        body: null,
        askId: null,
        subject,
      } as const
      const count = await decide(call.app, (transaction) =>
        sendOn(transaction, channel, { ...notice, number: transaction.writing.revision }),
      )
      if (count === 0) throw new Refusal('conflict', `notice_${channel}_off`)
      await Promise.race([
        call.app.jobs.finished(channel, 'dispatch'),
        setTimeout(TEST_WAIT_MS, undefined, { ref: false }),
      ])
      return viewChannels(call)
    },
  }),

  'POST /api/devices': operation({
    name: 'subscribeDevice',
    summary: 'Have this browser told, by Web Push, when one of your tasks needs you',
    access: 'write',
    input: z.object({ endpoint, keys: z.object({ p256dh: key(65), auth: key(16) }) }),
    output: channelsView,
    async handle(call, device) {
      await call.app.store.write(({ db }) => saveDevice(db, call.person.id, { ...device, reader: call.reader }))
      return viewChannels(call)
    },
  }),

  'DELETE /api/devices': operation({
    name: 'unsubscribeDevice',
    summary: 'Stop Web Push to one of your browsers',
    access: 'own',
    input: z.strictObject({ endpoint: z.string() }),
    output: channelsView,
    async handle(call, device) {
      await call.app.store.write(({ db }) => removeDevices(db, call.person.id, device.endpoint))
      return viewChannels(call)
    },
  }),
}
