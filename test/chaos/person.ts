import { ApiError } from '../../src/client/client.ts'
import type { Entry } from './ledger.ts'
import type { Rig } from './rig.ts'

/** Makes one request, and writes down its outcome. Returns why it was refused, if the server was in no state to serve. */
export async function request(rig: Rig, entry: Entry, send: (words: string) => Promise<unknown>) {
  await rig.until('the server', () => rig.isUp, 20)
  try {
    await send(entry.words)
    entry.outcome = 'acknowledged'
  } catch (error) {
    if (!(error instanceof ApiError) || ![0, 503].includes(error.status)) throw error
    entry.outcome = error.status === 0 ? 'unknown' : 'refused'
    return error
  }
}

export interface KnownTask {
  id: string
  /** Its name in the ledger. */
  name: string
}

/** What a person does to one task. */
export function personOn(rig: Rig, { id, name }: KnownTask) {
  const read = () => rig.call('GET /api/tasks/{id}', { id })
  const act = (kind: Entry['kind'], send: (words: string) => Promise<unknown>) =>
    request(rig, rig.ledger.open(kind, name), send)

  /** An answer that got no reply is given again, if its ask turns out to be still open. */
  async function settle(kind: 'answer' | 'merge', askKind: string) {
    const find = async () => (await read()).asks.find((ask) => ask.kind === askKind)
    await rig.until(`the ${askKind} ask of ${name}`, find)
    const entry = rig.ledger.open(kind, name)
    await rig.until(`the ${kind} of ${name}`, async () => {
      const ask = await find()
      if (!ask) return true
      const answer = kind === 'merge' ? kind : entry.words
      await request(rig, entry, () =>
        rig.call('POST /api/asks/{id}/answer', { id: ask.id, version: ask.version, answer }),
      )
      return entry.outcome === 'acknowledged'
    })
  }

  /** A send that a crash cut short is shown as failed, and only a person may repeat it. */
  async function hasAllBeenSent() {
    const { messages } = await read()
    for (const { id: messageId, text } of messages.filter(({ status }) => status === 'failed')) {
      // The last, since an answer's message also quotes its question.
      const entry = rig.ledger.entries.findLast(({ words }) => text.includes(words))
      if (entry) entry.retries = (entry.retries ?? 0) + 1
      await rig.call('POST /api/tasks/{id}/messages/{messageId}/retry', { id, messageId })
    }
    return !messages.some(({ status, sender }) => sender === 'person' && ['waiting', 'failed'].includes(status))
  }

  return {
    read,
    tell: () => act('message', (text) => rig.call('POST /api/tasks/{id}/messages', { id, text })),
    amend: () => act('amendment', (text) => rig.call('POST /api/tasks/{id}/amendments', { id, text })),
    answer: () => settle('answer', 'question'),
    merge: () => settle('merge', 'merge'),
    seeAllSent: () => rig.until(`the messages of ${name}`, hasAllBeenSent),
  }
}
