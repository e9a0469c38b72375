import type { ServerResponse } from 'node:http'
import type { App, AppEvents } from '../app/app.ts'
import { type ReplyNews, replyNews } from '../app/chat/live.ts'
import { changesSince, currentRevision } from '../store/task-queries.ts'

const PING_EVERY_MS = 15_000
/** A client that falls this far behind is dropped, and catches up when it reconnects. */
const MAX_BACKLOG_BYTES = 1024 * 1024

type Changed = AppEvents['changed'][0]

/** An event only names what changed, and its id is that task's revision: resuming needs no log of events. */
export async function streamEvents(
  app: App,
  person: string,
  response: ServerResponse,
  lastEventId: string | undefined,
): Promise<void> {
  // This node's own commit may be told before an earlier one of another's, which a client that resumes must not skip.
  const send = ({ taskId, revision }: Changed): void =>
    void response.write(
      `id: ${Math.min(revision, app.cluster?.heardUpTo ?? revision)}\ndata: ${JSON.stringify({ taskId })}\n\n`,
    )
  const ping = (): void => void response.write('event: ping\ndata: {}\n\n')
  let early: Changed[] | null = []
  const onChanged = (changed: Changed): void => {
    if (early) early.push(changed)
    else if (response.writableLength > MAX_BACKLOG_BYTES) response.destroy()
    else send(changed)
  }
  // These have no id: they are never replayed, since a new stream starts with the reply so far.
  const sendReply = (news: ReplyNews): void => void response.write(`event: chat\ndata: ${JSON.stringify(news)}\n\n`)
  const onReply = (to: string, news: ReplyNews): void => {
    if (early || to !== person) return
    if (response.writableLength > MAX_BACKLOG_BYTES) response.destroy()
    else sendReply(news)
  }
  const pinger = setInterval(ping, PING_EVERY_MS)
  app.events.on('changed', onChanged).on('reply', onReply)
  response.on('close', () => {
    clearInterval(pinger)
    app.events.off('changed', onChanged).off('reply', onReply)
  })

  const since = /^\d{1,15}$/.test(lastEventId ?? '') ? Number(lastEventId) : null
  const missed = since === null ? [] : await changesSince(app.store.db, since)
  // With this id a client that is cut off before its first event can still resume.
  const start = since ?? (await currentRevision(app.store.db))
  response.writeHead(200, {
    'content-type': 'text/event-stream',
    'cache-control': 'no-store',
    'x-accel-buffering': 'no',
  })
  response.write(`retry: 1000\nid: ${start}\n`)
  ping()
  for (const changed of [...missed, ...early]) send(changed)
  if (app.replies.has(person)) sendReply(replyNews(app.replies.get(person)))
  early = null
}
