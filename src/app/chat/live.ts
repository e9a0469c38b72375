/** A reply that is being written. It lives in memory only, and is stored once, whole. */
export interface LiveReply {
  turn: string
  text: string
  /** The tool that the manager last called, until it writes again. */
  activity: string | null
  stop: AbortController
}

/** The reply is now what it was up to `from`, then `text`. A null turn means that none is being written. */
export interface ReplyNews {
  turn: string | null
  from: number
  text: string
  activity: string | null
}

export function replyNews(live: LiveReply | undefined, from = 0): ReplyNews {
  const { turn = null, text = '', activity = null } = live ?? {}
  return { turn, from, text: text.slice(from), activity }
}
