import { useSyncExternalStore } from 'react'
import { hearReply } from '../chat/live-reply.ts'
import { queryClient } from './queries.ts'
import { refresh, refreshAll } from './refresh.ts'
import { createSignal } from './signal.ts'

/** The server pings every 15 s, so a longer silence is a connection that died without a word. */
const SILENT_AFTER_MS = 40_000
const RETRY_AFTER_MS = 1500
const HIDDEN_REFRESH_MS = 30_000

const staleSince = createSignal<number | null>(null)
let stream: EventSource | null = null
let timer: number | undefined
let isLookout = false

function disconnect(): void {
  window.clearTimeout(timer)
  stream?.close()
  stream = null
}

function connect(): void {
  let heardAt: number | null = null
  const lost = (since: number): void => {
    disconnect()
    staleSince.set(staleSince.get() ?? since)
    // An event stream hides its status, so a plain request finds out whether the cookie still holds.
    void queryClient.invalidateQueries({ queryKey: ['workspace'] })
    timer = window.setTimeout(connect, RETRY_AFTER_MS)
  }
  const expectWord = (): void => {
    window.clearTimeout(timer)
    timer = window.setTimeout(() => lost(heardAt ?? Date.now()), SILENT_AFTER_MS)
  }
  const heard = (): void => {
    if (heardAt === null) {
      refreshAll()
      staleSince.set(null)
    }
    heardAt = Date.now()
    expectWord()
  }
  disconnect()
  expectWord()
  stream = new EventSource('/api/events')
  stream.addEventListener('ping', heard)
  stream.addEventListener('chat', ({ data }: MessageEvent<string>) => hearReply(JSON.parse(data)))
  stream.addEventListener('error', () => lost(Date.now()))
  stream.addEventListener('message', ({ data }: MessageEvent<string>) => {
    heard()
    const { taskId }: { taskId: string | null } = JSON.parse(data)
    refresh(taskId)
  })
}

function connectIfWanted(): void {
  if (document.hidden && !isLookout) disconnect()
  else if (!stream) connect()
}

/**
 * A browser allows six connections to a server, and each terminal has a tab of its own. So only the tabs in view keep
 * a stream, with one more, the lookout, whose title stays live in the background.
 */
export function followServer(): void {
  document.addEventListener('visibilitychange', connectIfWanted)
  window.setInterval(() => {
    if (document.hidden && !stream) refresh(null)
  }, HIDDEN_REFRESH_MS)
  if ('locks' in navigator && !location.pathname.endsWith('/terminal')) {
    void navigator.locks.request('vigie-lookout', () => {
      isLookout = true
      connectIfWanted()
      return new Promise(() => {})
    })
  }
  connectIfWanted()
}

/** When the page lost the server; null while it is live. */
export function useStaleSince(): number | null {
  return useSyncExternalStore(staleSince.subscribe, staleSince.get)
}
