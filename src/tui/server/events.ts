import { setTimeout as pause } from 'node:timers/promises'
import { createParser } from 'eventsource-parser'
import type { ReplyNews } from '../../app/api.ts'
import type { Address } from '../../cli/connection.ts'

/** The server pings every 15 s, so a longer silence is a connection that died without a word. */
const SILENT_AFTER_MS = 40_000
const RETRY_AFTER_MS = 1000

interface Listener {
  connected: () => void
  lost: () => void
  changed: (taskId: string | null) => void
  reply: (news: ReplyNews) => void
}

async function listen({ url, token }: Address, listener: Listener): Promise<void> {
  const silence = new AbortController()
  const timer = setTimeout(() => silence.abort(), SILENT_AFTER_MS)
  const parser = createParser({
    onEvent({ event, data }) {
      if (event === 'chat') listener.reply(JSON.parse(data))
      else if (event === undefined) listener.changed(JSON.parse(data).taskId)
    },
  })
  try {
    const headers = { authorization: `Bearer ${token}` }
    const response = await fetch(`${url}/api/events`, { headers, signal: silence.signal })
    if (!response.ok || !response.body) return
    listener.connected()
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader()
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      timer.refresh()
      parser.feed(read.value)
    }
  } finally {
    clearTimeout(timer)
    silence.abort()
  }
}

/** For as long as the process lives. A home keeps its address and its tokens through a restart. */
export async function followEvents(address: Address, listener: Listener): Promise<never> {
  for (;;) {
    await listen(address, listener).catch(() => {})
    listener.lost()
    await pause(RETRY_AFTER_MS)
  }
}
