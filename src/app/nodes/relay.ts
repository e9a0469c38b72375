import { serialByKey } from '../../host/serial.ts'
import type { PostgresEngine } from '../../store/postgres.ts'
import { type App, inBackground } from '../app.ts'
import type { LiveReply, ReplyNews } from '../chat/live.ts'

/** Escaped as JSON, these still fit in one notification. */
const PIECE_CHARACTERS = 1000

type News = { person: string } & ({ type: 'stop'; turn: string } | { type: 'reply'; reply: ReplyNews })

function inPieces(reply: ReplyNews): ReplyNews[] {
  const count = Math.max(Math.ceil(reply.text.length / PIECE_CHARACTERS), 1)
  return Array.from({ length: count }, (_, index) => index * PIECE_CHARACTERS).map((start) => ({
    ...reply,
    from: reply.from + start,
    text: reply.text.slice(start, start + PIECE_CHARACTERS),
  }))
}

/** Shares what lives in one node's memory: a reply being written, and its Stop. Returns how to take theirs. */
export function relayNews(app: App, engine: PostgresEngine): (words: string) => Promise<void> {
  const inTurn = serialByKey()
  const mirrored = new WeakSet<LiveReply>()
  let isRelaying = false

  function tell(news: News): void {
    if (!isRelaying)
      inBackground(
        app,
        'telling the other nodes',
        inTurn('', () => engine.broadcast(JSON.stringify({ ...news, by: app.host }))),
      )
  }

  function relay(emit: () => void): void {
    isRelaying = true
    emit()
    isRelaying = false
  }

  function mirror(person: string, reply: ReplyNews): void {
    const { turn, from, text, activity } = reply
    const known = app.replies.get(person)
    // Late news of another node's turn must not take the place of the one that this node is writing.
    if (known && !mirrored.has(known)) return
    if (turn === null) app.replies.delete(person)
    else if (known?.turn === turn) Object.assign(known, { activity, text: known.text.slice(0, from) + text })
    else {
      const stop = new AbortController()
      stop.signal.addEventListener('abort', () => tell({ type: 'stop', person, turn }))
      const live = { turn, text, activity, stop }
      mirrored.add(live)
      app.replies.set(person, live)
    }
    relay(() => app.events.emit('reply', person, reply))
  }

  app.events.on('reply', (person, news) => {
    for (const reply of inPieces(news)) tell({ type: 'reply', person, reply })
  })

  return async (words) => {
    const news: News & { by: string } = JSON.parse(words)
    if (news.by === app.host) return
    if (news.type === 'reply') return mirror(news.person, news.reply)
    const live = app.replies.get(news.person)
    if (live?.turn === news.turn && !mirrored.has(live)) live.stop.abort()
  }
}
